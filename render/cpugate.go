package render

import (
	"slices"
	"time"
)

// cpuGate lets one view per core render at a time, in order of arrival. It never refuses.
type cpuGate struct {
	rendering int
	waiting   []*visit
}

func (g *cpuGate) enter(v *visit, now time.Duration) {
	g.rendering++
	v.rendering, v.loaded = true, now
}

// leave takes v out of the gate, or out of the line before it, if it is in either.
func (g *cpuGate) leave(v *visit) {
	if v.rendering {
		g.rendering--
		v.rendering = false
	} else if i := slices.Index(g.waiting, v); i >= 0 {
		g.waiting = slices.Delete(g.waiting, i, i+1)
		v.worker.core <- false
	}
}

// awaitCore blocks until v may render. It returns false if the deadline comes first.
func (l *Limiter) awaitCore(v *visit) bool {
	l.mu.Lock()
	now := l.now()
	if now-v.since >= l.cfg.Deadline {
		l.mu.Unlock()
		return false
	}
	l.limit.load.add(now - v.since)
	if len(l.cpu.waiting) == 0 && l.hasCore(now) && l.openToViews(now) {
		l.cpu.enter(v, now)
		l.mu.Unlock()
		return true
	}
	v.loaded = now
	l.cpu.waiting = append(l.cpu.waiting, v)
	l.nudge(now)
	l.mu.Unlock()
	return <-v.worker.core
}

func (l *Limiter) hasCore(now time.Duration) bool { return l.cpu.rendering < l.cores || l.lifted(now) }

func (l *Limiter) canRender(now time.Duration) bool { return len(l.cpu.waiting) > 0 && l.hasCore(now) }

// startRender lets the first in line through the CPU gate. The lock is held.
func (l *Limiter) startRender(now time.Duration) {
	v := l.cpu.waiting[0]
	l.cpu.waiting = slices.Delete(l.cpu.waiting, 0, 1)
	if len(l.cpu.waiting) >= l.cores {
		l.limit.noteLine(now, now-v.loaded)
	}
	l.cpu.enter(v, now)
	v.worker.core <- true
}
