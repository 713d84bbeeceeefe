package render

import "time"

// watchdog is the one timer behind all of a limiter's deadlines. They all have the same length,
// so a new one is rarely the earliest, and a request rarely touches the timer.
type watchdog struct {
	timer *time.Timer
	armed bool
	due   time.Duration
}

// maxWatch bounds the timer, so that a lowered limit recovers even if no page arrives or ends.
const maxWatch = time.Second

// watch makes sure that the watchdog looks within the given time. The lock is held.
func (l *Limiter) watch(now, within time.Duration) {
	w := &l.watchdog
	within = min(within, maxWatch)
	if w.armed && w.due <= now+within {
		return
	}
	w.armed, w.due = true, now+within
	if w.timer == nil {
		w.timer = time.AfterFunc(within, l.expire)
	} else {
		w.timer.Reset(within)
	}
}

// restWatchdog stops the timer once a closed limiter has no more work. The lock is held.
func (l *Limiter) restWatchdog() {
	if l.closed && l.running.len == 0 && l.watchdog.armed {
		l.watchdog.timer.Stop()
		l.watchdog.armed = false
	}
}

// expire ends the waits and the pages whose time is up.
func (l *Limiter) expire() {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.now()
	l.watchdog.armed = false
	for p := Low; p <= High; p++ {
		l.sweep(&l.queue.class(p).list, now, l.cfg.MaxWait, func(v *visit) { l.dismiss(v, TimedOut) })
	}
	l.sweep(&l.running, now, l.cfg.Deadline, l.markOverdue)
	l.advance(now)
}

// sweep calls drop, which must unlist it, for each visit past its time, and watches for the next.
func (l *Limiter) sweep(visits *list, now, allowed time.Duration, drop func(*visit)) {
	for v := visits.first; v != nil; v = visits.first {
		if left := allowed - (now - v.since); left > 0 {
			l.watch(now, left)
			return
		}
		drop(v)
	}
}

// markOverdue leaves v its slot but not its core: a view that hangs must not stop all others.
func (l *Limiter) markOverdue(v *visit) {
	l.running.remove(v)
	v.overdue = true
	l.counts.overdue++
	l.counts.deadlines++
	if v.work != nil {
		l.cpu.leave(v)
		v.wake <- ErrDeadline
	}
}
