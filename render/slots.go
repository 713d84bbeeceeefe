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
	v.brisk, l.ended = max(took, now-l.ended) < briskPage, now
	if late && !v.overdue {
		l.counts.deadlines++
	}
	if panicked {
		l.counts.panics++
	}
	if v.rendering {
		l.counts.renderTime.Observe(now - v.loaded)
		l.gate.rendered += now - v.loaded
		l.limit.render.add(now - v.loaded)
	}
	l.counts.pageTime.Observe(took)
	l.queue.pageTime.add(took)
	if v.since >= l.gate.polled {
		l.gate.worked += took
	}
	l.spaceOut(now, took)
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
	return l.active < l.slots(now) && l.spacing.wait(now) <= 0
}
