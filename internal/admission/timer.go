package admission

import "time"

// One timer serves all of a lane's deadlines. They have the same length, so a new one is rarely
// the earliest, and a request rarely touches the timer.

// watch makes sure that Tick is called within the given time.
func (p *Policy) watch(now, within time.Duration) {
	if !p.timerSet || p.timerDue > now+within {
		p.timerSet, p.timerDue = true, now+within
		p.host.SetTimer(within)
	}
}

// Tick ends the waits and the pages whose time is up.
func (p *Policy) Tick(now time.Duration) {
	p.timerSet = false
	for i := range p.queue.classes {
		p.sweep(now, &p.queue.classes[i].list, p.cfg.MaxWait, func(r *Request) { p.dismiss(now, r, TimedOut) })
	}
	p.sweep(now, &p.running, p.cfg.Deadline, func(r *Request) { p.expire(now, r) })
	if p.queue.len() > 0 && p.active >= p.Limit(now) && now >= p.stallsAt() {
		p.limit.noteStall(now, p.active)
	}
	p.advance(now)
}

// sweep calls drop, which must unlist it, for each request past its time, and watches for the next.
func (p *Policy) sweep(now time.Duration, requests *list, allowed time.Duration, drop func(*Request)) {
	for r := requests.first; r != nil; r = requests.first {
		if left := allowed - (now - r.since); left > 0 {
			p.watch(now, left)
			return
		}
		drop(r)
	}
}

// expire leaves r its slot but not its core: a view that hangs must not stop all others.
func (p *Policy) expire(now time.Duration, r *Request) {
	p.running.remove(r)
	r.overdue = true
	p.Counts.Overdue++
	p.Counts.Deadlines++
	p.limit.noteOverload(now) // behind a slow bottleneck, pages miss their deadline before the slots are full
	p.gate.leave(r)
	p.limit.probe.drop(r)
	r.Client.Expire()
}
