package web

import (
	"container/list"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
)

// reservedFiles stay free for the database, Redis, static files and the admin listener.
const reservedFiles = 200

// Listener accepts connections whatever their number. At its limit it makes room by ending the
// oldest, so that idle and slow clients cannot lock others out.
type Listener struct {
	net.Listener
	limit int

	mu    sync.Mutex
	order list.List // of *conn, oldest first
}

// conn is a connection that a Listener has accepted.
type conn struct {
	*net.TCPConn
	place   *list.Element
	evicted atomic.Bool
	lingers atomic.Bool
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
	files := openFileLimit()
	return &Listener{Listener: ln, limit: min(limit, max(files-reservedFiles, files/2))}, nil
}

// Accept waits out errors such as a lack of files, on which fasthttp would stop serving.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		socket, err := l.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		l.mu.Lock()
		if err != nil || l.order.Len() >= l.limit {
			l.evictOldest()
		}
		if err == nil {
			c := &conn{TCPConn: socket.(*net.TCPConn)}
			c.place = l.order.PushBack(c)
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
	if oldest := l.order.Front(); oldest != nil {
		c := l.order.Remove(oldest).(*conn)
		c.evicted.Store(true)
		_ = c.CloseRead()
		_ = c.SetWriteDeadline(time.Now().Add(time.Second))
	}
}

// Track forgets connections that have ended or left the server. They may be wrapped in TLS.
func (l *Listener) Track(accepted net.Conn, state fasthttp.ConnState) {
	if state != fasthttp.StateClosed && state != fasthttp.StateHijacked {
		return
	}
	if secure, ok := accepted.(*tls.Conn); ok {
		accepted = secure.NetConn()
	}
	c, ok := accepted.(*conn)
	if !ok {
		return
	}
	if state == fasthttp.StateHijacked {
		_ = c.SetKeepAliveConfig(net.KeepAliveConfig{Enable: true}) // no timeout watches it any more
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.order.Remove(c.place) // does nothing if it was evicted
}
