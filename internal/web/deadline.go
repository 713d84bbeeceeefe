package web

import (
	"errors"
	"io"
	"os"
	"sync"
	"time"
)

// A deadline is one of a socket's two. fasthttp moves them three times for each request, nearly always
// to a later time, and each move resets a timer. So the socket keeps the earlier time until that
// passes, and only then gets the one that is wanted.
type deadline struct {
	mu          sync.Mutex
	wanted, set time.Time // zero for none
}

func (d *deadline) move(t time.Time, apply func(time.Time) error) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.wanted = t; !d.set.IsZero() && !t.Before(d.set) {
		return nil
	}
	d.set = t
	return apply(t)
}

// catchUp gives the socket the time that is wanted, and reports whether it had another.
func (d *deadline) catchUp(apply func(time.Time) error) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.wanted.Equal(d.set) {
		return false
	}
	d.set = d.wanted
	return apply(d.set) == nil
}

// isEarly reports whether err is a timeout that nobody wants any more, so that the call should be repeated.
func (d *deadline) isEarly(err error, apply func(time.Time) error) bool {
	return errors.Is(err, os.ErrDeadlineExceeded) && d.catchUp(apply)
}

func (c *conn) SetDeadline(t time.Time) error {
	return errors.Join(c.SetReadDeadline(t), c.SetWriteDeadline(t))
}

func (c *conn) SetReadDeadline(t time.Time) error {
	return c.reading.move(t, c.TCPConn.SetReadDeadline)
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	return c.writing.move(t, c.TCPConn.SetWriteDeadline)
}

func (c *conn) Read(p []byte) (int, error) {
	for {
		n, err := c.TCPConn.Read(p)
		if err == nil || !c.reading.isEarly(err, c.TCPConn.SetReadDeadline) {
			return n, err
		}
	}
}

// send writes all of p. It does without writev, which the race detector does not take for synchronization.
func (c *conn) send(p []byte) (sent int, err error) {
	for {
		n, err := c.TCPConn.Write(p[sent:])
		if sent += n; err == nil || !c.writing.isEarly(err, c.TCPConn.SetWriteDeadline) {
			return sent, err
		}
	}
}

// sendBoth writes all of the pieces, in one system call if the socket has room.
func (c *conn) sendBoth(first, second []byte) (sent int, err error) {
	c.pieces = [2][]byte{first, second}
	c.unsent = c.pieces[:]
	for {
		n, err := c.unsent.WriteTo(c.TCPConn)
		if sent += int(n); err == nil || !c.writing.isEarly(err, c.TCPConn.SetWriteDeadline) {
			c.pieces = [2][]byte{}
			return sent, err
		}
	}
}

// ReadFrom sends a file. It could not go on after a timeout, so it needs the true deadline.
func (c *conn) ReadFrom(r io.Reader) (int64, error) {
	c.writing.catchUp(c.TCPConn.SetWriteDeadline)
	return c.TCPConn.ReadFrom(r)
}

// WriteTo is like ReadFrom, for the other direction.
func (c *conn) WriteTo(w io.Writer) (int64, error) {
	c.reading.catchUp(c.TCPConn.SetReadDeadline)
	return c.TCPConn.WriteTo(w)
}
