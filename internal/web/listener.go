package web

import (
	"bytes"
	"container/list"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
)

// reservedFiles stay free for the database, Redis, static files and the admin listener.
const reservedFiles = 200

// streamGrace is how long an HTTP/2 connection that has to make room may go on with its open requests.
const streamGrace = 10 * time.Second

// Listener accepts connections whatever their number. At its limit it makes room by ending the
// oldest, so that idle and slow clients cannot lock others out.
type Listener struct {
	net.Listener
	limit int

	shakesHands bool // connections start in opening, until a SecureListener establishes them

	mu             sync.Mutex
	opening, order list.List // of *conn, oldest first
}

// conn is a connection that a Listener has accepted.
type conn struct {
	*net.TCPConn
	place   *list.Element
	evicted atomic.Bool
	lingers atomic.Bool
	streams atomic.Int32 // the open requests of HTTP/2

	holdFrom atomic.Int32 // see JoinWrites
	held     atomic.Pointer[bytes.Buffer]

	reading, writing deadline

	pieces [2][]byte // the room for unsent, which would cost each page two allocations
	unsent net.Buffers
}

// ReadClosed reports whether the listener has shut the reading side. The limiter asks, because
// the socket then looks as if the client had left.
func (c *conn) ReadClosed() bool { return c.evicted.Load() }

// Listen returns a listener for at most limit connections, or fewer if the process may not open
// that many files. Give its Track to the server as ConnState.
func Listen(addr string, limit int) (*Listener, error) {
	// The server's timeouts already end dead connections, and TCP's keep-alive would cost each new
	// one four system calls. Multipath TCP makes every accept dearer too.
	cfg := net.ListenConfig{KeepAlive: -1}
	cfg.SetMultipathTCP(false)
	ln, err := cfg.Listen(context.Background(), "tcp", addr)
	if err != nil {
		return nil, err
	}
	return Limit(ln, limit), nil
}

// Limit is [Listen] for a TCP socket that is open already.
func Limit(ln net.Listener, limit int) *Listener {
	files := openFileLimit()
	return &Listener{Listener: ln, limit: min(limit, max(files-reservedFiles, files/2))}
}

// Accept waits out errors such as a lack of files, on which fasthttp would stop serving.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		socket, err := l.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		l.mu.Lock()
		if err != nil || l.opening.Len()+l.order.Len() >= l.limit {
			l.evictOldest()
		}
		if err == nil {
			c := &conn{TCPConn: socket.(*net.TCPConn)}
			if l.shakesHands {
				c.place = l.opening.PushBack(c)
			} else {
				c.place = l.order.PushBack(c)
			}
			l.mu.Unlock()
			return c, nil
		}
		l.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
	}
}

// evictOldest shuts the reading side, which closes an idle connection at once and lets a busy one
// finish its response. A client that does not read that response gets a second.
func (l *Listener) evictOldest() {
	from := &l.order
	// Handshakes displace one another once they hold this part of the room, so that a flood of them ends no visit.
	const openingParts = 8
	if l.opening.Len() > l.limit/openingParts || l.order.Len() == 0 {
		from = &l.opening
	}
	oldest := from.Front()
	if oldest == nil {
		return
	}
	c := from.Remove(oldest).(*conn)
	c.evicted.Store(true)
	if c.streams.Load() > 0 { // HTTP/2 would drop its responses at the end of its input
		time.AfterFunc(streamGrace, func() { _ = c.Close() })
		return
	}
	_ = c.CloseRead()
	_ = c.SetWriteDeadline(time.Now().Add(time.Second))
}

// establish notes that a connection has finished its handshake, and reports whether it still has its place.
func (l *Listener) establish(c *conn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.evicted.Load() {
		return false
	}
	l.opening.Remove(c.place)
	c.place = l.order.PushBack(c)
	return true
}

// Track forgets connections that have ended or left a fasthttp server. They may be wrapped in TLS.
func (l *Listener) Track(accepted net.Conn, state fasthttp.ConnState) {
	if state != fasthttp.StateClosed && state != fasthttp.StateHijacked {
		return
	}
	if c := acceptedConn(accepted); c != nil {
		if state == fasthttp.StateHijacked {
			_ = c.SetKeepAliveConfig(net.KeepAliveConfig{Enable: true}) // no timeout watches it any more
		}
		l.forget(c)
	}
}

// TrackHTTP is Track for a net/http server.
func (l *Listener) TrackHTTP(accepted net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		l.Track(accepted, fasthttp.StateClosed)
	}
}

func (l *Listener) forget(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.opening.Remove(c.place) // a list ignores an element that it does not hold
	l.order.Remove(c.place)
}

// acceptedConn returns the connection that a Listener accepted, or nil if c is none.
func acceptedConn(c net.Conn) *conn {
	switch c := c.(type) {
	case *tls.Conn:
		return acceptedConn(c.NetConn())
	case *tlsSocket:
		return c.conn
	case *conn:
		return c
	}
	return nil
}
