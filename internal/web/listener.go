package web

import (
	"container/list"
	"errors"
	"net"
	"sync"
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
	order list.List // of net.Conn, oldest first
	place map[net.Conn]*list.Element
}

// Listen returns a listener for at most limit connections, or fewer if the process may not open
// that many files. Give its Track to the server as ConnState.
func Listen(addr string, limit int) (*Listener, error) {
	ln, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	files := openFileLimit()
	return &Listener{Listener: ln, limit: min(limit, max(files-reservedFiles, files/2)), place: map[net.Conn]*list.Element{}}, nil
}

// Accept waits out errors such as a lack of files, on which fasthttp would stop serving.
func (l *Listener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil, err
		}
		l.mu.Lock()
		if err != nil || l.order.Len() >= l.limit {
			l.endOldest()
		}
		if err == nil {
			l.place[conn] = l.order.PushBack(conn)
			l.mu.Unlock()
			return conn, nil
		}
		l.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
	}
}

// endOldest shuts the reading side, which closes an idle connection at once and lets a busy one
// finish its response. A client that does not read that response gets a second.
func (l *Listener) endOldest() {
	if oldest := l.order.Front(); oldest != nil {
		conn := l.order.Remove(oldest).(*net.TCPConn)
		delete(l.place, conn)
		_ = conn.CloseRead()
		_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
	}
}

// Track forgets connections that have ended.
func (l *Listener) Track(conn net.Conn, state fasthttp.ConnState) {
	if state != fasthttp.StateClosed && state != fasthttp.StateHijacked {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if place := l.place[conn]; place != nil {
		l.order.Remove(place)
		delete(l.place, conn)
	}
}
