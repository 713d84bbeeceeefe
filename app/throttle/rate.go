package throttle

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Rate is a number of requests in a period, such as "10/s", "600/m", "1000/hour" or "5/15m".
type Rate string

const (
	day     = 24 * time.Hour
	maxFill = 3650 * day // far from overflowing a time.Duration
)

var periods = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "second": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hour": time.Hour, "d": day, "day": day,
}

func (r Rate) parse() (count int, period time.Duration, err error) {
	number, unit, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(string(r), " ", "")), "/")
	count, err = strconv.Atoi(number)
	period, named := periods[unit]
	if err == nil && !named {
		period, err = time.ParseDuration(unit)
	}
	if err != nil || count < 1 || period < time.Duration(count) {
		return 0, 0, fmt.Errorf("invalid Rate %q: write it like 10/s, 600/m or 5/15m", r)
	}
	return count, period, nil
}

// A quota is a token bucket, measured in time: each request adds interval to a debt that drains
// as the clock runs, and none is admitted that would take the debt past depth.
type quota struct {
	name            string
	interval, depth time.Duration
	burst           int
	policy          string // the RateLimit-Policy header
}

func newQuota(name string, rate Rate, burst int) (*quota, error) {
	count, period, err := rate.parse()
	if err != nil {
		return nil, err
	}
	q := &quota{name: name, interval: period / time.Duration(count), burst: cmp.Or(burst, count)}
	if burst < 0 || time.Duration(q.burst) > maxFill/q.interval {
		return nil, fmt.Errorf("invalid Burst %d: it must be positive, and refill within ten years", q.burst)
	}
	q.depth = time.Duration(q.burst) * q.interval
	q.policy = fmt.Sprintf(`"%s";q=%d;w=%d`, name, q.burst, wholeSeconds(q.depth))
	return q, nil
}

func wholeSeconds(d time.Duration) int { return int((d + time.Second - 1) / time.Second) }
