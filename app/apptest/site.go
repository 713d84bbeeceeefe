package apptest

import (
	"bytes"
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
)

// Site is a started site, and its first visitor.
type Site struct {
	*app.Site
	*Visitor

	log lockedBuffer
}

// Start makes a site, lets each declare add its pages, and starts it. The end of the test shuts it down.
//
// The site has an empty database of its own, no Redis and no admin listener, whatever weir.yaml and
// the WEIR_ variables say. Only cfg itself can give it others.
func Start(t testing.TB, cfg app.Config, declare ...func(*app.Site)) *Site {
	t.Helper()
	s := &Site{}
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.NewTextHandler(&s.log, nil)))
	for name, value := range map[string]string{
		"data-dir": cmp.Or(cfg.DataDir, t.TempDir()), "database": cfg.Database, "redis": cfg.Redis,
		"admin-addr": cmp.Or(cfg.AdminAddr, "off"), "drain-delay": cfg.DrainDelay.String(),
	} {
		must(t, cfg.Set(name, value))
	}
	cfg, err := cfg.Resolve()
	must(t, err)
	s.Site, err = app.New(cfg)
	must(t, err)
	t.Cleanup(func() {
		if err := s.Shutdown(context.Background()); err != nil {
			t.Error(err)
		}
		if t.Failed() {
			t.Log("the site's log:\n" + s.Log())
		}
	})
	for _, f := range declare {
		f(s.Site)
	}
	must(t, s.Start(t.Context()))
	origin, err := url.Parse(cmp.Or(cfg.PublicURL, "http://localhost"))
	must(t, err)
	s.Visitor = NewVisitor(t, origin.Scheme+"://"+origin.Host, inProcess{s.Handler()})
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// NewVisitor returns another visitor, with cookies of its own.
func (s *Site) NewVisitor() *Visitor { return NewVisitor(s.t, s.origin, s.Client.Transport) }

// WaitForJobs returns once no job is due or running. Jobs that are put off, or wait for a retry, are not due.
func (s *Site) WaitForJobs() {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		stats, err := s.Jobs().Stats(s.t.Context())
		must(s.t, err)
		if !slices.ContainsFunc(stats.Queues, func(q jobs.QueueStats) bool { return q.Claimed > 0 || q.OldestAge > 0 }) {
			return
		}
	}
	s.t.Fatal("jobs were still running after a minute")
}

// Log returns what the site has logged, unless Config.Logger was set. A failed test prints it.
func (s *Site) Log() string {
	s.log.mu.Lock()
	defer s.log.mu.Unlock()
	return s.log.text.String()
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

// inProcess hands a client's requests to a handler, as if they came from this machine.
type inProcess struct{ handler http.Handler }

func (p inProcess) RoundTrip(sent *http.Request) (*http.Response, error) {
	request := httptest.NewRequestWithContext(sent.Context(), sent.Method, sent.URL.String(), sent.Body)
	request.Header, request.Host, request.ContentLength = sent.Header, cmp.Or(sent.Host, sent.URL.Host), sent.ContentLength
	request.RemoteAddr = "127.0.0.1:1234"
	recorder := httptest.NewRecorder()
	p.handler.ServeHTTP(recorder, request)
	response := recorder.Result()
	response.Request = sent
	return response, nil
}
