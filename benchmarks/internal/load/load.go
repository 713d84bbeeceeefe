package load

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"sync"
	"time"
)

// Config describes one run.
type Config struct {
	// Addr is a loopback address and port.
	Addr string
	// TLS, if set, makes the connections speak it.
	TLS *tls.Config
	// Streams, with TLS, makes them speak HTTP/2, with up to so many requests open on each. Conns then counts streams.
	Streams int
	// Requests, made by [Get], are sent in turn.
	Requests [][]byte
	// Rate is the requests a second of an open loop. Zero means a closed loop.
	Rate float64
	// Conns is the connections of a closed loop, or those that an open loop starts with before it
	// dials more. The default is 64.
	Conns int
	// Warm is a lead-in at full load that is not measured.
	Warm time.Duration
	// Duration is the time measured. Zero, in a closed loop, sends one request on each connection.
	Duration time.Duration
	// Timeout is when a client gives up and hangs up. The default is 1 s.
	Timeout time.Duration
	// Seed picks the arrival times.
	Seed uint64
	// Reconnect closes each connection of an open loop after one request.
	Reconnect bool
	// Retry, if set, is asked after each refusal in an open loop what to send next, and how soon.
	// It gets the index in Requests and the retries so far. A nil request gives up.
	Retry func(index, retries int) (request []byte, after time.Duration)
}

// Get returns the bytes of a GET request. Each header is a line such as "Accept-Encoding: gzip".
func Get(path string, headers ...string) []byte {
	request := fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: localhost\r\n", path)
	for _, header := range headers {
		request = fmt.Appendf(request, "%s\r\n", header)
	}
	return append(request, "\r\n"...)
}

// maxConns keeps an open loop against a stuck server within the usual limit on open files.
const maxConns = 12000

const dialTimeout = 5 * time.Second

// A call is one request on its way.
type call struct {
	request        []byte
	index, retries int
	due            time.Duration
}

type run struct {
	Config
	begun, end time.Time
	calls      sync.WaitGroup

	mu     sync.Mutex
	idle   []*conn
	conns  []*conn
	result Result
}

// Run sends the load, and returns once every request is answered or has timed out.
func Run(cfg Config) (Result, error) {
	if addr, err := netip.ParseAddrPort(cfg.Addr); err != nil || !addr.Addr().IsLoopback() {
		return Result{}, fmt.Errorf("load: Addr %q is not a loopback address and port", cfg.Addr)
	}
	if len(cfg.Requests) == 0 {
		return Result{}, errors.New("load: Requests is empty")
	}
	cfg.Conns, cfg.Timeout = cmp.Or(cfg.Conns, 64), cmp.Or(cfg.Timeout, time.Second)
	r := &run{Config: cfg, result: Result{Duration: cfg.Duration}}
	defer r.close()
	for range cfg.Conns {
		c := r.newConn()
		if err := c.dial(r.Addr, time.Now().Add(dialTimeout)); err != nil {
			return Result{}, fmt.Errorf("load: %w", err)
		}
		r.idle = append(r.idle, c)
	}
	time.Sleep(30 * time.Millisecond) // for the server to accept them

	r.begun = time.Now()
	r.end = r.begun.Add(cfg.Warm + cfg.Duration)
	loop := r.closedLoop
	if cfg.Rate > 0 {
		loop = r.openLoop
	}
	err := loop()
	r.calls.Wait()
	r.result.sort()
	return r.result, err
}

func (r *run) closedLoop() error {
	for i, c := range r.conns {
		r.calls.Go(func() {
			for n := i; n == i || time.Now().Before(r.end); n += r.Conns {
				r.exchange(c, r.call(n, time.Since(r.begun)))
			}
		})
	}
	return nil
}

func (r *run) openLoop() error {
	clock, err := newAlarm()
	if err != nil {
		return err
	}
	defer clock.Close()
	random := rand.New(rand.NewPCG(r.Seed, 1))
	for n, due := 0, time.Duration(0); due < r.Warm+r.Duration; n++ {
		if err := clock.sleep(due - time.Since(r.begun)); err != nil {
			return err
		}
		r.dispatch(r.call(n, due))
		due += time.Duration(random.ExpFloat64() / r.Rate * float64(time.Second))
	}
	return nil
}

func (r *run) call(n int, due time.Duration) call {
	index := n % len(r.Requests)
	return call{request: r.Requests[index], index: index, due: due}
}

// dispatch sends a call on the connection that was idle last, or on a new one.
func (r *run) dispatch(next call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var c *conn
	switch last := len(r.idle) - 1; {
	case last >= 0:
		c, r.idle = r.idle[last], r.idle[:last]
	case len(r.conns) < maxConns:
		c = r.newConn()
	default:
		r.result.Errors++
		return
	}
	r.calls.Go(func() {
		if r.exchange(c, next) {
			r.retry(next)
		}
		if r.Reconnect {
			c.reset()
		}
		r.mu.Lock()
		r.idle = append(r.idle, c)
		r.mu.Unlock()
	})
}

func (r *run) retry(refused call) {
	if r.Retry == nil {
		return
	}
	request, after := r.Retry(refused.index, refused.retries)
	if request == nil || time.Until(r.end) < after {
		return
	}
	r.calls.Add(1)
	time.AfterFunc(after, func() {
		defer r.calls.Done()
		r.dispatch(call{request, refused.index, refused.retries + 1, time.Since(r.begun)})
	})
}

// exchange makes one call and records it.
func (r *run) exchange(c *conn, made call) (refused bool) {
	due := r.begun.Add(made.due)
	lag := time.Since(due)
	got := c.roundTrip(r.Addr, made.request, due.Add(r.Timeout))
	took := time.Since(due)

	r.mu.Lock()
	defer r.mu.Unlock()
	if got.ok() {
		r.result.Total++
		if at := made.due + took; at >= r.Warm && at < r.Warm+r.Duration {
			r.result.Delivered++
		}
	}
	if made.due >= r.Warm {
		r.result.add(got, lag, took, made.retries > 0)
	}
	return got.refused()
}

func (r *run) newConn() *conn {
	c := &conn{tls: r.TLS}
	if n := len(r.conns); r.Streams > 0 && n%r.Streams == 0 {
		c.shared = newMultiplexed(r.Addr, r.TLS)
	} else if n > 0 {
		c.shared = r.conns[n-1].shared
	}
	r.conns = append(r.conns, c)
	return c
}

func (r *run) close() {
	for _, c := range r.conns {
		c.close()
	}
}
