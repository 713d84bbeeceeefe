package load

import (
	"bufio"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"time"

	"github.com/valyala/fasthttp"
)

// conn is a keep-alive connection that dials again after it was closed.
type conn struct {
	tls    *tls.Config
	shared *multiplexed // if set, the conn is a stream of it, and has no socket

	socket net.Conn
	in     *bufio.Reader
	header fasthttp.ResponseHeader
}

type answer struct {
	status, size int
	err          error
}

func (a answer) ok() bool { return a.err == nil && a.status == http.StatusOK }

func (a answer) refused() bool {
	return a.err == nil && (a.status == http.StatusServiceUnavailable || a.status == http.StatusTooManyRequests)
}

func (c *conn) dial(addr string, deadline time.Time) (err error) {
	dialer := &net.Dialer{Deadline: deadline, KeepAlive: -1}
	switch {
	case c.shared != nil:
		_, err = c.shared.connect()
		return err
	case c.tls != nil:
		c.socket, err = (&tls.Dialer{NetDialer: dialer, Config: c.tls}).Dial("tcp", addr)
	default:
		c.socket, err = dialer.Dial("tcp", addr)
	}
	if err != nil {
		return err
	}
	if c.in == nil {
		c.in = bufio.NewReaderSize(nil, 32<<10)
	}
	c.in.Reset(c.socket)
	return nil
}

func (c *conn) roundTrip(addr string, request []byte, deadline time.Time) (got answer) {
	if c.shared != nil {
		return c.shared.roundTrip(request, deadline)
	}
	if c.socket == nil {
		if err := c.dial(addr, deadline); err != nil {
			return answer{err: err}
		}
	}
	if got.err = c.send(request, deadline); got.err == nil {
		got = c.receive()
	}
	if got.err != nil || c.header.ConnectionClose() {
		c.close()
	}
	return got
}

func (c *conn) send(request []byte, deadline time.Time) error {
	if err := c.socket.SetReadDeadline(deadline); err != nil {
		return err
	}
	_, err := c.socket.Write(request)
	return err
}

func (c *conn) receive() (got answer) {
	if _, got.err = c.in.Peek(1); got.err != nil { // fasthttp would hide a timeout in its own error
		return got
	}
	if got.err = c.header.Read(c.in); got.err != nil {
		return got
	}
	got.status = c.header.StatusCode()
	if length := c.header.ContentLength(); length >= 0 {
		got.size, got.err = c.in.Discard(length)
		return got
	}
	size, err := io.Copy(io.Discard, httputil.NewChunkedReader(c.in))
	if got.size, got.err = int(size), err; err == nil {
		_, got.err = c.in.Discard(len("\r\n"))
	}
	return got
}

// reset closes the connection without leaving its port in TIME_WAIT, where a flood would use them all up.
func (c *conn) reset() {
	if socket, ok := c.socket.(*net.TCPConn); ok {
		_ = socket.SetLinger(0)
	}
	c.close()
}

func (c *conn) close() {
	if c.shared != nil {
		c.shared.close()
	}
	if c.socket != nil {
		c.socket.Close()
		c.socket = nil
	}
}
