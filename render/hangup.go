package render

import (
	"net"
	"syscall"
)

// hungUp reports whether the client has closed conn. It reads nothing and never blocks.
func hungUp(conn net.Conn) (gone bool) {
	if tls, ok := conn.(interface{ NetConn() net.Conn }); ok {
		conn = tls.NetConn()
	}
	socket, ok := conn.(syscall.Conn)
	if !ok {
		return false
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return false
	}
	err = raw.Control(func(fd uintptr) { gone = peerClosed(fd) })
	return gone || err != nil
}
