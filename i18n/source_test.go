package i18n_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
)

// A source has one German text. It counts its reads, and can fail or be held after reading.
type source struct {
	mu    sync.Mutex
	text  string
	err   error
	hold  chan struct{}
	reads atomic.Int64
}

func (s *source) set(text string, err error, hold chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.text, s.err, s.hold = text, err, hold
}

func (s *source) Edits(ctx context.Context, locale string) (edits []i18n.Edit, err error) {
	s.mu.Lock()
	text, err, hold := s.text, s.err, s.hold
	s.mu.Unlock()
	s.reads.Add(1)
	if hold != nil {
		select {
		case <-hold:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if locale == "de" && text != "" {
		edits = []i18n.Edit{{Key: "trial", Text: text}}
	}
	return edits, err
}

func TestAThousandRequestsLoadEachTableOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &source{}
		c := open(t, i18n.Config{Source: s})
		for round, text := range []string{"cold", "expired"} {
			hold := make(chan struct{})
			s.set(text, nil, hold)
			var requests sync.WaitGroup
			for range 1000 {
				requests.Go(func() { equal(t, "text", c.Table("de-AT").T("trial"), text) })
			}
			synctest.Wait()
			close(hold)
			requests.Wait()
			c.Table("de")
			equal(t, "reads of de-AT, de and en, two of them empty", s.reads.Load(), int64(3*(round+1)))
			time.Sleep(61 * time.Second)
		}
	})
}

func TestRefreshingCostsRequestsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &source{text: "one"}
		c := open(t, i18n.Config{Source: s})
		first := c.Table("de")
		for range 200 {
			time.Sleep(time.Second)
			equal(t, "the table, while nothing changes", c.Table("de"), first)
		}
		equal(t, "reads of two tables in 200 s", s.reads.Load(), 2*5)

		s.set("", nil, nil)
		for range 60 {
			time.Sleep(time.Second)
			c.Table("de")
		}
		equal(t, "a minute after the source dropped its text", c.Table("de").T("trial"), "14 Tage")
		equal(t, "another message's pointer", c.Table("de").Lookup("", "hello"), first.Lookup("", "hello"))
	})
}

func TestAFailingSourceNeitherFailsNorStallsPages(t *testing.T) {
	for name, tc := range map[string]struct {
		warm, hangs bool
		want        string
		wait        time.Duration
	}{
		"warm, error": {true, false, "good", 0},
		"warm, hang":  {true, true, "good", 100 * time.Millisecond},
		"cold, error": {false, false, "14 Tage", 0},
		"cold, hang":  {false, true, "14 Tage", time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &source{text: "good"}
				c := open(t, i18n.Config{Source: s})
				if tc.warm {
					c.Table("de")
				}
				if s.set("", errDown, nil); tc.hangs {
					s.set("", nil, make(chan struct{}))
				}
				time.Sleep(2 * time.Minute)
				var waited time.Duration
				for range 600 {
					start := time.Now()
					equal(t, "text", c.Table("de").T("trial"), tc.want)
					waited += time.Since(start)
					time.Sleep(100 * time.Millisecond)
				}
				equal(t, "all waiting together", waited, tc.wait)
				equal(t, "reported", c.Stats().SourceDown, true)

				s.set("better", nil, nil)
				for range 15 {
					time.Sleep(time.Second)
					c.Table("de")
				}
				equal(t, "after recovery", c.Table("de").T("trial"), "better")
			})
		})
	}
}

func TestInvalidatingASourceBeatsASlowLoad(t *testing.T) {
	t.Parallel()
	url, hold := testenv.Redis(t).URL, make(chan struct{})
	s := &source{text: "old", hold: hold}
	server := func() *i18n.Catalog { return open(t, i18n.Config{Source: s, Redis: connect(t, url)}) }
	a, b := server(), server()
	var request sync.WaitGroup
	request.Go(func() { b.Table("de") })
	testenv.Eventually(t, "B has read the old text", func() bool { return s.reads.Load() == 2 })

	s.set("new", nil, nil)
	is(t, "Invalidate", a.Invalidate(t.Context(), "de"), nil)
	shows(t, b, "de", "trial", "new")
	close(hold)
	request.Wait()
	for _, c := range []*i18n.Catalog{a, b, server()} {
		shows(t, c, "de", "trial", "new")
	}
}

func TestWithoutAStoreLostNewsIsMadeUpFor(t *testing.T) {
	t.Parallel()
	redis := testenv.Redis(t)
	link := testenv.NewLink(t, redis.Addr)
	a := open(t, i18n.Config{Redis: connectWithin(t, "redis://"+link.Addr, 200*time.Millisecond)})
	b := open(t, i18n.Config{Redis: connect(t, redis.URL)})
	heard := make(chan i18n.EventKind, 10)
	onEvent(b, func(event i18n.Event) { heard <- event.Kind })

	link.Cut()
	is(t, "Purge", a.Log().Purge(t.Context(), []string{"prices"}, nil), nil)
	link.Mend()
	equal(t, "the stand-in", <-heard, i18n.Invalidated)
}

func TestInvalidateReportsASourceThatFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &source{text: "good"}
		c := open(t, i18n.Config{Source: s})
		c.Table("de")
		s.set("", errDown, nil)
		is(t, "Invalidate", c.Invalidate(t.Context(), "de"), errDown)
		equal(t, "text", c.Table("de").T("trial"), "good")
	})
}
