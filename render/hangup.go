package render

import (
	"net"
	"syscall"
)

// hungUp reports whether the client has closed conn. It reads nothing and never blocks.
func hungUp(conn net.Conn) bool {
	switch conn := conn.(type) {
	case interface{ Gone() bool }: // a request with no socket of its own, as from net/http
		return conn.Gone()
	case interface{ NetConn() net.Conn }: // TLS
		return hungUp(conn.NetConn())
	case syscall.Conn:
		// A server that has shut the reading side itself can no longer tell. It is asked second,
		// since it may do so at any moment.
		own, ok := conn.(interface{ ReadClosed() bool })
		return atEOF(conn) && (!ok || !own.ReadClosed())
	}
	return false
}

func atEOF(socket syscall.Conn) (eof bool) {
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	err = raw.Control(func(fd uintptr) { eof = peerClosed(fd) })
	return eof || err != nil
}
