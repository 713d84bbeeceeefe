package render

import "time"

// occupy gives v a slot, and a worker if it needs one. The lock is held.
func (l *Limiter) occupy(v *visit, now, waited time.Duration) {
	v.since = now
	l.active++
	l.spacing.started(now)
	l.running.push(v)
	l.watch(now, l.cfg.Deadline)
	l.counts.queueWait.Observe(waited)
	if v.work != nil {
		v.worker = l.takeWorker()
	}
}

// vacate undoes occupy and lets the next in. The lock is held.
func (l *Limiter) vacate(v *visit, now time.Duration) {
	l.active--
	if v.overdue {
		l.counts.overdue--
	} else {
		l.running.remove(v)
	}
	if v.worker != nil {
		l.cpu.leave(v)
		l.restWorker(v.worker)
	}
	l.advance(now)
	l.restWatchdog()
}

// giveBack frees a slot in which nothing ran.
func (l *Limiter) giveBack(v *visit) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.vacate(v, l.now())
}

// finish frees the slot of work that has ended, and learns from how long it took.
// It reports whether that was past the deadline.
func (l *Limiter) finish(v *visit, panicked bool) (late bool) {
	v.ctx.end()
	if v.endLease != nil {
		v.endLease()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	took := now - v.since
	late = took >= l.cfg.Deadline
	if late && !v.overdue {
		l.counts.deadlines++
	}
	if panicked {
		l.counts.panics++
	}
	if v.rendering {
		l.counts.renderTime.Observe(now - v.loaded)
		l.gate.rendered += now - v.loaded
	}
	l.counts.pageTime.Observe(took)
	l.queue.pageTime.add(took)
	if v.since >= l.gate.polled {
		l.gate.worked += took
	}
	l.spaceOut(now, took)
	l.limit.raise()
	l.vacate(v, now)
	return late
}

// advance lets waiting work go on as far as the gates allow. The lock is held.
func (l *Limiter) advance(now time.Duration) {
	for l.canRender(now) && l.openToViews(now) {
		l.startRender(now)
	}
	for l.canStart(now) && (l.openToPages(now) || l.keepsRhythm(now)) {
		v := l.queue.pop(now)
		l.occupy(v, now, now-v.since)
		l.waking++
		v.wake <- nil
	}
	l.nudge(now)
}

// canStart as a rule lets no more visits wake than there are cores, since each may hold one for long.
func (l *Limiter) canStart(now time.Duration) bool {
	if l.queue.len() == 0 || !l.hasRoom(now) {
		return false
	}
	return l.waking < l.cores || l.rivals.probing && l.waking < 4*l.cores || l.lifted(now) || l.spacing.step(now) > 0
}

func (l *Limiter) hasRoom(now time.Duration) bool {
	return l.active < l.limit.at(now) && l.spacing.wait(now) <= 0
}

// limit is how many of the slots are handed out. More pages than keep the cores busy would only
// wait inside their slots, where they can no longer be refused.
type limit struct {
	value, least, most float64
	lowered            time.Duration
}

// crowdedWait is the wait for a core beyond which the limit falls.
const crowdedWait = 4 * time.Millisecond

func newLimit(slots, cores int) limit {
	return limit{value: float64(slots), least: float64(min(slots, 2*cores)), most: float64(slots)}
}

// at returns the limit, which is whole again a second after the cores were last crowded.
func (m *limit) at(now time.Duration) int {
	if now-m.lowered > time.Second {
		m.value = m.most
	}
	return int(m.value)
}

// lower starts from the slots in use, since a limit above those holds nothing back.
func (m *limit) lower(now time.Duration, inUse int, by float64) {
	m.value = max(m.least, min(m.value, float64(inUse+1))-by)
	m.lowered = now
}

func (m *limit) raise() { m.value = min(m.most, m.value+0.05) }
