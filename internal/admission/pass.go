package admission

import "time"

// Effort is an amount of work, as the base-2 logarithm of the hashes that it takes on average.
type Effort uint8

const (
	// MinEffort and MaxEffort bound what a puzzle asks. At a million hashes a second, which is what
	// we assume of a phone, they take a quarter of a second and two seconds.
	MinEffort Effort = 18
	MaxEffort Effort = 21
	// minPrice makes a pass of MinEffort good for 256 pages.
	minPrice Effort = 10
	// pagesWanted is the logarithm of the pages that a new pass should be good for, if MaxEffort allows.
	pagesWanted = 4

	// The price can go from least to most in three seconds, and takes two minutes to come back.
	// Each fall lets worn passes in again for a moment: see TestFloodThatSolvesPuzzles.
	raiseEvery = 250 * time.Millisecond
	lowerEvery = 10 * time.Second

	// PassLifetime bounds how many passes a flood can save up.
	PassLifetime = 30 * time.Minute
	// A person's pace: a page every passInterval, after a burst of passBurst.
	passInterval = 500 * time.Millisecond
	passBurst    = 20
	// ledgerSize is more passes of MaxEffort than eight cores solve in a PassLifetime.
	ledgerSize = 1 << 17
)

// price is the work that one page costs a pass holder. It doubles while they are refused.
type price struct {
	doublings int
	raised    time.Duration
}

func (p *price) at(now time.Duration) Effort {
	return minPrice + Effort(max(p.doublings-int((now-p.raised)/lowerEvery), 0))
}

func (p *price) raise(now time.Duration) {
	if p.doublings == 0 || now-p.raised >= raiseEvery {
		p.doublings, p.raised = int(min(p.at(now)+1, MaxEffort)-minPrice), now
	}
}

// Price returns the work that one page costs a pass holder.
func (p *Policy) Price(now time.Duration) Effort { return p.price.at(now) }

// Effort returns what a refused visitor is asked for.
func (p *Policy) Effort(now time.Duration) Effort {
	return min(max(p.Price(now)+pagesWanted, MinEffort), MaxEffort)
}

// Ledger counts the pages that each pass has bought. It is not safe for concurrent use. It keeps
// two generations and drops the older when the newer is full or old, which bounds its memory.
type Ledger struct {
	recent, older map[uint64]account
	begun         time.Duration
}

type account struct {
	pages   int
	drained time.Duration // when its bucket of a person's pace will be full again
}

// Spend buys one page with a pass. It returns false if the pass is worn out at that price, or is
// being used faster than a person would.
func (l *Ledger) Spend(now time.Duration, pass uint64, effort, price Effort) bool {
	if effort < price {
		return false
	}
	if l.recent == nil || len(l.recent) >= ledgerSize || now-l.begun > PassLifetime {
		l.recent, l.older, l.begun = map[uint64]account{}, l.recent, now
	}
	a, ok := l.recent[pass]
	if !ok {
		a = l.older[pass]
	}
	drained := max(a.drained, now) + passInterval
	if ok = a.pages < 1<<(effort-price) && drained-now <= passBurst*passInterval; ok {
		a = account{a.pages + 1, drained}
	}
	l.recent[pass] = a
	return ok
}
