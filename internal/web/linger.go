package web

import (
	"io"
	"net"
	"time"
)

// A refused body is read and dropped for this long and up to this size, which covers an upload by mistake.
const (
	lingerTime  = 10 * time.Second
	lingerBytes = 256 << 20
)

// Linger lets the client of a [Listener] finish sending a body that has been refused, before the
// connection is closed. To close it with unread data would reset it, and a browser would then show its
// own error in place of the answer.
func Linger(accepted net.Conn) {
	if c := acceptedConn(accepted); c != nil {
		c.lingers.Store(true)
	}
}

func (c *conn) Close() error {
	if c.lingers.Swap(false) && c.CloseWrite() == nil && c.SetReadDeadline(time.Now().Add(lingerTime)) == nil {
		_, _ = io.CopyN(io.Discard, c, lingerBytes) // it ends with an error unless the limit is reached
	}
	return c.TCPConn.Close()
}
