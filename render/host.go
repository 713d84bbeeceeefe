package render

import (
	"runtime"
	"time"
)

// host is what a limiter does for its policy. The lock is held in its methods.
type host struct{ *Limiter }

func (h host) WakePacer() { h.wakePacer <- struct{}{} }

func (h host) SetTimer(d time.Duration) {
	if h.timer == nil {
		h.timer = time.AfterFunc(d, h.tick)
	} else {
		h.timer.Reset(d)
	}
}

func (l *Limiter) tick() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.policy.Tick(l.now())
}

// stopTimerIfDone needs the lock.
func (l *Limiter) stopTimerIfDone() {
	if l.closed && l.timer != nil && l.policy.Idle() {
		l.timer.Stop()
	}
}

// pace starts waiting work, after a poll of the network if one is due. Being a goroutine, it gets
// its turn only when the page started before has blocked or ended, or when a core is free.
func (l *Limiter) pace() {
	var poller poller
	defer poller.close()
	for range l.wakePacer {
		l.mu.Lock()
		if l.policy.BeginPoll(l.now()) {
			l.mu.Unlock()
			poller.await()
			runtime.Gosched() // the connections that the same poll found go first
			l.mu.Lock()
			l.policy.EndPoll(l.now())
		}
		l.mu.Unlock()
	}
}

// pause stands in for a poll where none can be awaited. No page starts meanwhile, so the scheduler
// runs out of work, and that is when it polls.
func pause() { time.Sleep(100 * time.Microsecond) }

// postponeSleepers lets the goroutines that are ready run before a loader whose sleep has just
// ended. Go runs the goroutine of the last timer to fire ahead of all others, so a chain of such
// loaders would hold back every response and every start. The shortest sleep makes that timer ours.
func postponeSleepers() { time.Sleep(time.Nanosecond) }
