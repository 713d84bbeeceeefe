package capacity

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// unconfirmedError refuses a host. No connection to it was opened, and its name was not looked up.
type unconfirmedError struct{ host string }

func (e *unconfirmedError) Error() string {
	return fmt.Sprintf("%s is not loopback, and this test overloads a server on purpose. If you may do that to it, confirm with --allow-host %[1]s", e.host)
}

const (
	maxInFlight  = 10_000
	maxRedirects = 5
)

// guard is the only way to the network.
type guard struct {
	ctx       context.Context // ends every request
	stop      context.CancelCauseFunc
	allowed   []string
	transport *http.Transport
	// exhausted records that this machine ran out of files or ports.
	exhausted atomic.Bool
}

func newGuard(ctx context.Context, cfg Config) *guard {
	g := &guard{allowed: cfg.AllowHosts}
	g.ctx, g.stop = context.WithCancelCause(ctx)
	// No proxy: it would take the load itself, and choose where the load goes.
	g.transport = &http.Transport{
		MaxIdleConnsPerHost: maxInFlight,
		TLSHandshakeTimeout: cfg.timeLimit(),
		DialContext: func(_ context.Context, network, addr string) (net.Conn, error) {
			// The transport lets a dial outlive its request, so dials need a limit of their own.
			ctx, cancel := context.WithTimeout(g.ctx, cfg.timeLimit())
			defer cancel()
			conn, err := cfg.machine.dial(ctx, network, addr)
			if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.EADDRNOTAVAIL) {
				g.exhausted.Store(true)
			}
			return conn, err
		},
	}
	return g
}

func loopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && addr.IsLoopback()
}

func (g *guard) check(u *url.URL) error {
	host := u.Hostname()
	if loopback(host) || slices.ContainsFunc(g.allowed, func(allowed string) bool { return strings.EqualFold(allowed, host) }) {
		return nil
	}
	return &unconfirmedError{host}
}

func (g *guard) close() {
	g.stop(nil)
	g.transport.CloseIdleConnections()
}

// client returns a client that gives each request so long, and that ends the measurement at a refused host.
func (g *guard) client(limit time.Duration) *http.Client {
	return &http.Client{
		Transport: guardedTransport{g, limit},
		CheckRedirect: func(_ *http.Request, via []*http.Request) error {
			if len(via) > maxRedirects {
				return fmt.Errorf("more than %d redirects", maxRedirects)
			}
			return nil
		},
	}
}

type guardedTransport struct {
	*guard
	limit time.Duration
}

func (t guardedTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	if err := t.check(req.URL); err != nil {
		t.stop(err)
		return nil, err
	}
	ctx, cancel := context.WithTimeout(t.ctx, t.limit)
	resp, err := t.transport.RoundTrip(req.WithContext(ctx))
	if err != nil {
		cancel()
		return nil, err
	}
	resp.Body = cancelOnClose{resp.Body, cancel}
	return resp, nil
}

type cancelOnClose struct {
	io.ReadCloser
	cancel context.CancelFunc
}

func (b cancelOnClose) Close() error {
	defer b.cancel()
	return b.ReadCloser.Close()
}

const (
	fetchLimit  = 30 * time.Second
	maxDocument = 50 << 20 // the sitemap protocol's limit
)

// fetch gets one document outside the trials, and returns the URL that it came from after any redirects.
func (g *guard) fetch(address string, header http.Header) (body []byte, final *url.URL, err error) {
	req, err := http.NewRequest(http.MethodGet, address, nil)
	if err != nil {
		return nil, nil, err
	}
	req.Header, req.Host = header.Clone(), cmp.Or(header.Get("Host"), req.Host)
	resp, err := g.client(fetchLimit).Do(req)
	if err != nil {
		return nil, nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		return nil, nil, fmt.Errorf("%s answered %s", req.URL.Redacted(), resp.Status)
	}
	if body, err = readDocument(resp.Body); err != nil {
		return nil, nil, fmt.Errorf("%s: %w", req.URL.Redacted(), err)
	}
	return body, resp.Request.URL, nil
}

func readDocument(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxDocument+1))
	if len(text) > maxDocument {
		return nil, fmt.Errorf("it is larger than %d MB", maxDocument>>20)
	}
	return text, err
}
