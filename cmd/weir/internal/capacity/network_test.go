package capacity

import (
	"context"
	"io"
	"net"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// network serves every address from one handler over pipes, so that no test can reach a real host
// and time can be simulated.
type network struct {
	conns  chan net.Conn
	closed chan struct{}

	mu     sync.Mutex
	dialed map[string]bool
}

func (n *network) Addr() net.Addr { return &net.TCPAddr{} }
func (n *network) Close() error   { close(n.closed); return nil }

func (n *network) Accept() (net.Conn, error) {
	select {
	case conn := <-n.conns:
		return conn, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

func (n *network) dial(_ context.Context, _, addr string) (net.Conn, error) {
	n.mu.Lock()
	n.dialed[addr] = true
	n.mu.Unlock()
	client, server := net.Pipe()
	select {
	case n.conns <- server:
		return client, nil
	case <-n.closed:
		return nil, net.ErrClosed
	}
}

type outcome struct {
	*Result
	err    error
	took   time.Duration
	dialed map[string]bool
}

// simulate measures the site that build returns, in simulated time.
func simulate(t *testing.T, cfg Config, build func() http.HandlerFunc) (o outcome) {
	synctest.Test(t, func(t *testing.T) {
		n := &network{conns: make(chan net.Conn), closed: make(chan struct{}), dialed: map[string]bool{}}
		server := &http.Server{Handler: build()}
		go func() { _ = server.Serve(n) }()
		// Real CPU time, set against simulated time, would make the diagnosis depend on this machine's speed.
		cfg.machine = &machine{procs: 4, cpuUsed: func() time.Duration { return 0 }, dial: n.dial}
		began := time.Now()
		o.Result, o.err = Measure(t.Context(), cfg)
		o.took, o.dialed = time.Since(began), n.dialed
		synctest.Wait()
		server.Close()
		time.Sleep(time.Hour) // for handlers that are still at work
	})
	return o
}

func (o outcome) must(t *testing.T) *Result {
	t.Helper()
	if o.err != nil {
		t.Fatal(o.err)
	}
	return o.Result
}

func always(handler http.HandlerFunc) func() http.HandlerFunc {
	return func() http.HandlerFunc { return handler }
}

func page(w http.ResponseWriter, _ *http.Request) {
	_, _ = io.WriteString(w, "<!doctype html><p>Hello")
}

// pool is a site with so many workers and a queue without end.
func pool(workers int, each time.Duration) func() http.HandlerFunc {
	return func() http.HandlerFunc {
		slots := make(chan struct{}, workers)
		return func(w http.ResponseWriter, r *http.Request) {
			slots <- struct{}{}
			time.Sleep(each)
			<-slots
			page(w, r)
		}
	}
}
