package load

import (
	"errors"
	"net"
	"slices"
	"time"

	"github.com/weir/weir/benchmarks/internal/sample"
)

// Result counts the requests that were due in the measured time.
type Result struct {
	Duration time.Duration
	Sent     int // includes Retries
	Retries  int
	OK       int   // answered 200
	Refused  int   // answered 503 or 429
	Timeouts int   // not answered in time
	Errors   int   // anything else
	Bytes    int64 // in the bodies of the OK
	Total    int   // answered 200 in the whole run, lead-in included
	// Delivered counts the 200s that arrived in the measured time, whenever they were due. OK can
	// be more, since a server works off its backlog after the load has stopped.
	Delivered int

	Pages, Refusals Latencies
	Lag             Latencies // how late the generator itself was in sending
}

// Rate returns the pages delivered per second.
func (r Result) Rate() float64 { return float64(r.Delivered) / r.Duration.Seconds() }

func (r *Result) add(got answer, lag, took time.Duration, retry bool) {
	r.Sent++
	r.Lag = append(r.Lag, lag)
	if retry {
		r.Retries++
	}
	netErr, _ := errors.AsType[net.Error](got.err)
	switch {
	case got.ok():
		r.OK++
		r.Bytes += int64(got.size)
		r.Pages = append(r.Pages, took)
	case got.refused():
		r.Refused++
		r.Refusals = append(r.Refusals, took)
	case netErr != nil && netErr.Timeout():
		r.Timeouts++
	default:
		r.Errors++
	}
}

func (r *Result) sort() {
	slices.Sort(r.Pages)
	slices.Sort(r.Refusals)
	slices.Sort(r.Lag)
}

// Latencies is sorted.
type Latencies []time.Duration

// Quantile returns the latency below which the share q lies, or zero if there is none.
func (l Latencies) Quantile(q float64) time.Duration { return sample.Quantile(l, q) }
