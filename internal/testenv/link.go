package testenv

import (
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A Link is a TCP relay that can fail as a network does: silently, closing nothing.
type Link struct {
	Addr string
	// turns is odd while the link is cut. A connection carries data only in the turn that it began in.
	turns atomic.Int64
	delay atomic.Int64

	mu    sync.Mutex
	conns []net.Conn
}

// NewLink relays connections to target until the test ends.
func NewLink(t testing.TB, target string) *Link {
	t.Helper()
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := &Link{Addr: ln.Addr().String()}
	var accepting, relaying sync.WaitGroup
	accepting.Go(func() {
		for {
			in, err := ln.Accept()
			if err != nil {
				return
			}
			out, err := net.Dial("tcp", target)
			if err != nil {
				in.Close()
				continue
			}
			l.mu.Lock()
			l.conns = append(l.conns, in, out)
			l.mu.Unlock()
			turn := l.turns.Load()
			relaying.Go(func() { l.relay(out, in, turn, true) })
			relaying.Go(func() { l.relay(in, out, turn, false) })
		}
	})
	t.Cleanup(func() {
		ln.Close()
		accepting.Wait()
		l.Reset()
		relaying.Wait()
	})
	return l
}

// Cut makes every connection swallow its data from now on, and new ones until Mend.
func (l *Link) Cut() { l.turns.Or(1) }

// Mend lets new connections work again after Cut.
func (l *Link) Mend() { l.turns.Add(l.turns.Load() % 2) }

// Reset closes every connection.
func (l *Link) Reset() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, conn := range l.conns {
		conn.Close()
	}
	l.conns = nil
}

// Delay holds back each request for d.
func (l *Link) Delay(d time.Duration) { l.delay.Store(int64(d)) }

func (l *Link) relay(to, from net.Conn, turn int64, outward bool) {
	buf := make([]byte, 32<<10)
	for {
		n, err := from.Read(buf)
		if outward {
			time.Sleep(time.Duration(l.delay.Load()))
		}
		if turn%2 == 0 && turn == l.turns.Load() {
			if _, failed := to.Write(buf[:n]); err != nil || failed != nil {
				to.Close()
			}
		}
		if err != nil {
			return
		}
	}
}
