package web

import "time"

// tlsSocket is the socket under a TLS connection. During the handshake it adds up the time between
// reads. Under HTTP/2 it then writes behind.
type tlsSocket struct {
	*conn
	since time.Time // zero unless it is measuring
	work  time.Duration

	behind *writeBehind // nil unless the client has chosen HTTP/2
}

func (c *tlsSocket) pause() { c.work += time.Since(c.since) }

func (c *tlsSocket) Read(p []byte) (int, error) {
	if c.since.IsZero() {
		return c.conn.Read(p)
	}
	c.pause()
	n, err := c.conn.Read(p)
	c.since = time.Now()
	return n, err
}

func (c *tlsSocket) Write(p []byte) (int, error) {
	if c.behind != nil {
		return c.behind.Write(p)
	}
	return c.conn.Write(p)
}

// SetWriteDeadline leaves a writeBehind its own limit: TLS sets the deadline to now when it closes, which would drop what waits.
func (c *tlsSocket) SetWriteDeadline(t time.Time) error {
	if c.behind != nil {
		return nil
	}
	return c.conn.SetWriteDeadline(t)
}

func (c *tlsSocket) Close() error {
	if c.behind != nil {
		return c.behind.Close()
	}
	return c.conn.Close()
}
