package fleet

import (
	"slices"
	"sync"
	"time"
)

const (
	maxLoadTime = 5 * time.Minute
	maxInFlight = 2000
)

// An Outcome is what a load met with.
type Outcome struct {
	Latencies []time.Duration // from the intended send time, in rising order
	Failures  []error
}

// Quantile returns the latency that the share q of the requests did not exceed.
func (o Outcome) Quantile(q float64) time.Duration {
	return o.Latencies[int(q*float64(len(o.Latencies)-1))]
}

// Load calls request at a steady rate, however slow the answers are, until stop is called.
func Load(perSecond int, request func(n int) error) (stop func() Outcome) {
	var (
		outcome  Outcome
		mu       sync.Mutex
		running  sync.WaitGroup
		inFlight = make(chan struct{}, maxInFlight)
		stopped  = make(chan struct{})
	)
	running.Go(func() {
		for n, start := 0, time.Now(); time.Since(start) < maxLoadTime; n++ {
			due := start.Add(time.Duration(n) * time.Second / time.Duration(perSecond))
			time.Sleep(time.Until(due))
			inFlight <- struct{}{}
			running.Go(func() {
				err := request(n)
				took := time.Since(due)
				<-inFlight
				mu.Lock()
				defer mu.Unlock()
				if outcome.Latencies = append(outcome.Latencies, took); err != nil {
					outcome.Failures = append(outcome.Failures, err)
				}
			})
			select {
			case <-stopped:
				return
			default:
			}
		}
	})
	return sync.OnceValue(func() Outcome {
		close(stopped)
		running.Wait()
		slices.Sort(outcome.Latencies)
		return outcome
	})
}

// Browse is a [Load] of pages, spread over the servers and two locales.
func Browse(perSecond int, servers ...*Server) (stop func() Outcome) {
	return Load(perSecond, func(n int) error {
		_, err := servers[n/2%len(servers)].Page([]string{"en", "de"}[n%2])
		return err
	})
}
