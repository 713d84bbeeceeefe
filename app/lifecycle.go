package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/internal/web"
	"golang.org/x/sync/errgroup"
)

// A phase is how far a site has come in its life.
type phase int32

const (
	declaring phase = iota
	starting        // or failed to, or was shut down before it could
	serving
	draining
)

func (s *Site) phase() phase { return phase(s.currentPhase.Load()) }

func (s *Site) advance(from, to phase) bool {
	return s.currentPhase.CompareAndSwap(int32(from), int32(to))
}

// running is what a site has started, and Shutdown has to stop.
type running struct {
	ctx    context.Context // ends when a task fails, or the site has drained
	cancel context.CancelFunc
	tasks  *errgroup.Group
	// drains each stop taking new work, and wait for what they have.
	drains   []func(context.Context) error
	stopOnce sync.Once
	err      error // of stopping
}

// Start makes the site ready to answer through [Site.Handler]. It checks the declared pages, starts
// the jobs and opens the admin listener, but no public one. Nothing can be declared afterwards.
// If it fails, the site is closed; otherwise call [Site.Shutdown] when done.
func (s *Site) Start(ctx context.Context) error { return s.start(ctx, func() {}) }

// start calls listen once the site can answer.
func (s *Site) start(ctx context.Context, listen func()) error {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	if !s.advance(declaring, starting) {
		return errors.New("app: the site has been started or shut down already")
	}
	r := &s.running
	r.ctx, r.cancel = context.WithCancel(context.WithoutCancel(ctx))
	r.tasks, r.ctx = errgroup.WithContext(r.ctx)
	if s.origins == nil {
		s.origins = []string{""}
	}
	startJobs := func() error {
		r.drains = append(r.drains, s.jobs.Stop)
		return s.jobs.Start(context.WithoutCancel(ctx))
	}
	for _, step := range []func() error{s.publishFirst, s.startSessions, s.startMiddleware, s.startLanes, s.startAdmin, startJobs} {
		if err := step(); err != nil {
			return errors.Join(err, s.stop(context.WithoutCancel(ctx)))
		}
	}
	r.tasks.Go(func() error { s.compressor.Run(r.ctx); return nil })
	s.events.SetAddress(cmp.Or(s.addr, s.adminAddr))
	s.advance(starting, serving)
	listen()
	s.keepCertificates()
	s.followDev()
	s.logStart()
	close(s.ready)
	return nil
}

func (s *Site) logStart() {
	var attrs []any
	if s.addr != "" {
		attrs = append(attrs, "url", scheme(s.certificates != nil)+s.addr+s.release.Load().Origins[0].Base)
	}
	if s.adminAddr != "" {
		attrs = append(attrs, "admin", s.AdminURL())
	}
	dataDir, _ := filepath.Abs(s.cfg.DataDir) // for the log only
	s.log.Info("serving", append(attrs, "data", dataDir, "database", s.store.String())...)
}

// Ready is closed once the site accepts requests. It stays open if Start or Run fails before that.
func (s *Site) Ready() <-chan struct{} { return s.ready }

// Handler returns the site as a net/http handler, to serve or to mount in a router. Requests pass
// the same limits and middleware as those of [Site.Run]. Before Start and after Shutdown it answers 503.
func (s *Site) Handler() http.Handler {
	handler := web.Handler(s.fiber.Server())
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.adapted.TryAcquire(1) {
			http.Error(w, "The site has shut down.", http.StatusServiceUnavailable)
			return
		}
		defer s.adapted.Release(1)
		handler.ServeHTTP(w, s.withBasePath(r))
	})
}

// withBasePath undoes an [http.StripPrefix] that took off the site's base path, without which no page is found.
func (s *Site) withBasePath(r *http.Request) *http.Request {
	sent, _, _ := strings.Cut(r.RequestURI, "?")
	prefix, stripped := strings.CutSuffix(sent, r.URL.EscapedPath())
	if !stripped || prefix == "" {
		return r
	}
	for _, origin := range s.release.Load().Origins {
		if whole, err := url.ParseRequestURI(sent); err == nil && origin.Base == strings.TrimSuffix(prefix, "/") {
			whole.RawQuery = r.URL.RawQuery
			r = r.WithContext(r.Context())
			r.URL = whole
			break
		}
	}
	return r
}

// allRequests is the size of Site.adapted. Whoever acquires that much has waited for every request.
const allRequests = math.MaxInt64

// Shutdown drains the site and closes it. First /readyz fails for Config.DrainDelay while all else is
// served. Then new requests are refused, and running requests and jobs get until
// Config.ShutdownTimeout, or the end of ctx, to finish. Later calls return what the first did.
func (s *Site) Shutdown(ctx context.Context) error {
	s.lifecycle.Lock()
	defer s.lifecycle.Unlock()
	s.advance(declaring, starting)
	if s.advance(serving, draining) {
		s.log.Info("draining", "delay", s.cfg.DrainDelay)
		select {
		case <-time.After(s.cfg.DrainDelay):
		case <-ctx.Done():
		}
	}
	return s.stop(ctx)
}

func (s *Site) stop(ctx context.Context) error {
	r := &s.running
	r.stopOnce.Do(func() {
		ctx, cancel := context.WithTimeout(ctx, s.cfg.ShutdownTimeout)
		defer cancel()
		var drained errgroup.Group
		drained.Go(func() error { return s.adapted.Acquire(ctx, allRequests) })
		for _, drain := range r.drains {
			drained.Go(func() error { return drain(ctx) })
		}
		if err := drained.Wait(); err != nil {
			r.err = fmt.Errorf("shutdown: %w", err)
		}
		if r.tasks != nil {
			r.cancel()
			r.err = errors.Join(r.err, r.tasks.Wait())
		}
		r.err = errors.Join(r.err, s.Close())
	})
	return r.err
}

// mustBeDeclaring panics once the site has started, since what is declared then would never take effect.
func (s *Site) mustBeDeclaring(what string) {
	if s.phase() != declaring {
		panic("app: " + what + " must come before Start or Run")
	}
}
