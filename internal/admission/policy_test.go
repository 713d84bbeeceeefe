package admission

import (
	"testing"
	"time"
)

func TestPassIsWorthItsWorkAtAPersonsPace(t *testing.T) {
	var ledger Ledger
	spend := func(pass uint64, price Effort, every time.Duration) (pages int) {
		for i := range 1000 {
			if ledger.Spend(time.Duration(i)*every, pass, MinEffort, price) {
				pages++
			}
		}
		return pages
	}
	for i, c := range []struct {
		price Effort
		every time.Duration
		pages int
	}{
		{minPrice, time.Second, 256}, {MinEffort - 2, time.Second, 4}, {MinEffort + 1, time.Second, 0},
		{minPrice, 10 * time.Millisecond, passBurst + 19},
	} {
		if pages := spend(uint64(i), c.price, c.every); pages != c.pages {
			t.Errorf("%+v: it bought %d pages", c, pages)
		}
	}
}

func TestLedgerIsBoundedAndRemembersAPassInUse(t *testing.T) {
	var ledger Ledger
	for pass := range uint64(3 * ledgerSize) {
		if pass%1000 == 0 && ledger.Spend(0, 0, MaxEffort, MaxEffort) != (pass == 0) {
			t.Fatalf("a worn pass was good again after %d others", pass)
		}
		ledger.Spend(0, pass, MaxEffort, MaxEffort)
	}
	if n := len(ledger.recent) + len(ledger.older); n > 2*ledgerSize {
		t.Errorf("it holds %d passes", n)
	}
}

func TestHeavyPagesDoNotLiftTheGates(t *testing.T) {
	p := New(Config{Cores: 1}, nil)
	for now := time.Duration(0); now < 5*time.Second; {
		p.bypass.noteStart(now, 1)
		p.gate.wokenAt, now = now, now+40*time.Millisecond
		if p.watchForOtherWork(now); p.GatesLifted(now) {
			t.Fatalf("lifted at %v", now)
		}
	}
}

func TestOnlyPagesThatWaitAndThenComputeArePaced(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		took  time.Duration
		gaps  [2]time.Duration
		paced bool
	}{
		"only computing":                      {2 * ms, [2]time.Duration{2 * ms, 2 * ms}, false},
		"only waiting":                        {20 * ms, [2]time.Duration{ms / 50, ms / 50}, false},
		"another goroutine's work in between": {250 * ms, [2]time.Duration{ms / 50, 20 * ms}, false},
		"waiting, then computing":             {12 * ms, [2]time.Duration{2 * ms, 2 * ms}, true},
	} {
		var s pace
		var now time.Duration
		for n := range 100 {
			now += c.gaps[n%2]
			s.observe(now, c.took, n+1)
		}
		if interval := s.interval(now); (interval > 2*ms) != c.paced || (interval > 0) != c.paced || s.interval(now+2*paceMemory) > 0 {
			t.Errorf("%s: starts are %v apart", name, interval)
		}
	}
}
