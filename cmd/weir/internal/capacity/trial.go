package capacity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"
)

// Millis is a duration in milliseconds.
type Millis float64

func millis(d time.Duration) Millis { return Millis(d.Microseconds()) / 1000 }

func (m Millis) String() string {
	if m < 9.995 { // anything more would round to 10.00
		return fmt.Sprintf("%.2f ms", float64(m))
	}
	return fmt.Sprintf("%.0f ms", float64(m))
}

// Miss is why a rate was not held.
type Miss string

// The ways to miss the target.
const (
	missErrors  Miss = "errors"
	missLatency Miss = "latency"
	// missBacklog is a latency that met the target but kept rising, and so would not meet it for long.
	missBacklog Miss = "backlog"
)

// Trial is what happened at one rate. Its latencies are those of the successful requests.
type Trial struct {
	Rate      int     `json:"rate"`
	Seconds   float64 `json:"seconds"`
	Requests  int     `json:"requests"`
	Delivered float64 `json:"delivered_rate"`
	Failed    float64 `json:"failed_percent"`
	// Failures counts the failed requests by HTTP status, or under "no answer".
	Failures map[string]int `json:"failures,omitempty"`
	P50      Millis         `json:"p50_ms"`
	P95      Millis         `json:"p95_ms"`
	P99      Millis         `json:"p99_ms"`
	Miss     Miss           `json:"miss,omitempty"`
	// Probe marks a short trial of the ramp, which alone does not prove a rate safe.
	Probe     bool          `json:"probe,omitempty"`
	Generator GeneratorLoad `json:"generator"`
	Server    *ServerLoad   `json:"server,omitempty"`
}

// GeneratorLoad is how well this process kept to the timetable.
type GeneratorLoad struct {
	Lag       Millis  `json:"lag_p95_ms"`
	Cores     float64 `json:"cores_used"`
	Exhausted bool    `json:"out_of_sockets,omitempty"`
}

// serverCores is how many cores the server kept busy, or NaN if that is not known.
func (t Trial) serverCores() float64 {
	if t.Server == nil {
		return math.NaN()
	}
	return t.Server.CPU / 100 * float64(t.Server.Procs)
}

// Outcome is the trial's verdict in a word or two.
func (t Trial) Outcome() string {
	if t.Miss == "" {
		return "held"
	}
	return "missed: " + string(t.Miss)
}

func (t Trial) String() string {
	return fmt.Sprintf("%7d/s  delivered %7.0f/s  p50 %8v  p95 %8v  failed %5.1f%%  %s", t.Rate, t.Delivered, t.P50, t.P95, t.Failed, t.Outcome())
}

// timetable spaces requests evenly.
type timetable struct{ rate, total int }

// due is when the ith request leaves, counted from zero.
func (t timetable) due(i uint64) time.Duration {
	return time.Duration(i) * time.Second / time.Duration(t.rate)
}

const noAnswer = "no answer"

// tally gathers the answers of one trial.
type tally struct {
	timetable
	cfg          Config
	latencies    []time.Duration // of successes, in order of arrival
	lags         []time.Duration
	failures     map[string]int
	failed, slow int
	first, last  time.Duration // when the first and the last success arrived
}

// add counts a request that left so long after the trial began.
func (t *tally) add(r *vegeta.Result, left time.Duration) {
	lag := max(left-t.due(r.Seq), 0)
	t.lags = append(t.lags, lag)
	if r.Code/100 != 2 {
		t.failed++
		cause := noAnswer
		if r.Code != 0 {
			cause = strconv.Itoa(int(r.Code))
		}
		t.failures[cause]++
		return
	}
	t.latencies = append(t.latencies, lag+r.Latency)
	t.first, t.last = cmp.Or(t.first, left+r.Latency), left+r.Latency
	if lag+r.Latency >= t.cfg.P95 {
		t.slow++
	}
}

// lost reports whether the target is missed whatever the remaining requests do.
func (t *tally) lost() bool {
	return percent(t.failed, t.total) >= t.cfg.MaxFailed || percent(t.slow, t.total) > 5
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func (t *tally) trial() Trial {
	sent, successes := len(t.lags), len(t.latencies)
	fifth := successes / 5
	// A standing queue delays even the quickest pages, which a burst or a run of slow pages does not.
	// Sorting the ends in place loses the order of arrival, which nothing needs after this.
	rise := quantile(t.latencies[successes-fifth:], 0.05) - quantile(t.latencies[:fifth], 0.5)
	length := t.due(uint64(sent))
	trial := Trial{
		Rate: t.rate, Seconds: length.Seconds(), Requests: sent,
		Delivered: float64(successes) / max(length, t.last-t.first, 1).Seconds(),
		Failed:    percent(t.failed, sent), Failures: t.failures,
		P50: quantile(t.latencies, 0.5), P95: quantile(t.latencies, 0.95), P99: quantile(t.latencies, 0.99),
		Generator: GeneratorLoad{Lag: quantile(t.lags, 0.95)},
	}
	switch target := millis(t.cfg.P95); {
	case trial.Failed >= t.cfg.MaxFailed:
		trial.Miss = missErrors
	case trial.P95 >= target:
		trial.Miss = missLatency
	case rise > target/10 && fifth >= minRequests:
		trial.Miss = missBacklog
	}
	return trial
}

// quantile sorts the durations and returns the one of nearest rank.
func quantile(durations []time.Duration, q float64) Millis {
	if len(durations) == 0 {
		return 0
	}
	slices.Sort(durations)
	return millis(durations[int(math.Ceil(q*float64(len(durations))))-1])
}
