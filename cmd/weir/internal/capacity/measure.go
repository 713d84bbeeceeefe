package capacity

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"
)

// Result is a finished measurement.
type Result struct {
	Source  string    `json:"source"`
	Pages   int       `json:"pages"`
	Started time.Time `json:"started"`
	Seconds float64   `json:"seconds"`
	Target  Target    `json:"target"`
	// MaxSafeRate is the highest rate, in pages a second, that held the target for a full trial. Zero if none did.
	MaxSafeRate int `json:"max_safe_rate"`
	// LowerBound says that the test ended before the server did, which may manage more.
	LowerBound bool        `json:"lower_bound"`
	Limit      Limit       `json:"limit"`
	Diagnosis  string      `json:"diagnosis"`
	Warnings   []string    `json:"warnings"`
	Suggestion *Suggestion `json:"suggested_limiter,omitempty"`
	Trials     []Trial     `json:"trials"`
}

// Target is what a safe rate must hold.
type Target struct {
	P95    Millis  `json:"p95_ms"`
	Failed float64 `json:"failed_percent"`
}

var errOutOfTime = errors.New("max-time ran out")

// Measure finds the site's highest safe rate. If ctx ends or time runs out once a trial has finished,
// the result holds what was learnt by then.
func Measure(ctx context.Context, cfg Config) (*Result, error) {
	cfg, err := cfg.resolve()
	if err != nil {
		return nil, err
	}
	began := time.Now()
	ctx, cancel := context.WithTimeoutCause(ctx, cfg.MaxTime, errOutOfTime)
	defer cancel()
	g := &generator{cfg: cfg, guard: newGuard(ctx, cfg), header: browserHeader(cfg.Header)}
	defer g.guard.close()
	if g.pages, err = collect(g.guard, cfg); err != nil {
		return nil, err
	}
	if g.admin, err = newAdminClient(g.guard, cfg.Admin, cfg.AdminToken); err != nil {
		return nil, err
	}
	s := search{try: g.try}
	if s.run(cfg.StartRate, cfg.MaxRate) != nil {
		err = context.Cause(g.guard.ctx)
	}
	if _, refused := errors.AsType[*unconfirmedError](err); refused {
		return nil, fmt.Errorf("a page redirects to another host: %w", err)
	}
	if len(s.trials) == 0 {
		return nil, fmt.Errorf("no trial finished: %w", err)
	}
	r := &Result{
		Source: redact(cfg.Source), Pages: len(g.pages), Started: began.Truncate(time.Second), Seconds: time.Since(began).Seconds(),
		Target: Target{millis(cfg.P95), cfg.MaxFailed}, MaxSafeRate: s.safe, Warnings: []string{}, Trials: s.trials,
	}
	r.explain(s.missed, err, g.cores())
	if g.admin != nil && g.admin.err != nil && err == nil {
		r.warn("The server's statistics are missing for some trials: %v.", g.admin.err)
	}
	return r, nil
}

// cores is the CPU that the generator has.
type cores struct {
	procs  int
	shared bool // with the server
}

func (g *generator) cores() cores {
	page, _ := url.Parse(g.pages[0]) // collect has parsed it
	return cores{g.cfg.machine.procs, loopback(page.Hostname())}
}

// latest returns the last trial at a rate, or nil.
func (r *Result) latest(rate int) *Trial {
	for i, t := range slices.Backward(r.Trials) {
		if t.Rate == rate {
			return &r.Trials[i]
		}
	}
	return nil
}

func (r *Result) warn(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}
