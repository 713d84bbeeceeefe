package capacity

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Config describes a measurement. Only Source is required, and zero means the default.
type Config struct {
	// Source is the URL of a page or a sitemap, or the path of a sitemap or of a list of URLs.
	Source string
	// Origin replaces the scheme, host and port of every URL that a list or sitemap gives.
	Origin string
	// AllowHosts names the hosts beyond loopback that may be sent requests.
	AllowHosts []string
	// Header is added to the requests for pages and sitemaps.
	Header http.Header

	P95       time.Duration // the latency that 95% of pages must be under; 200 ms
	MaxFailed float64       // the percentage of requests that failures must be under; 1

	StartRate int           // 10 a second
	MaxRate   int           // 50,000 a second
	Step      time.Duration // how long a rate is held; 3 s
	MaxTime   time.Duration // for the whole measurement; 2 minutes

	// Admin is the address of the site's admin listener, whose statistics explain the limit.
	Admin, AdminToken string

	// Progress is called after each trial.
	Progress func(Trial)

	// machine is this one, unless a test simulates another.
	machine *machine
}

const (
	highestRate  = 1_000_000
	longestStep  = 10 * time.Minute
	maxPerTrial  = 10_000_000 // each answer's latency is kept until its trial ends
	minTimeLimit = 2 * time.Second
)

func (c Config) resolve() (Config, error) {
	c.P95, c.MaxFailed = cmp.Or(c.P95, 200*time.Millisecond), cmp.Or(c.MaxFailed, 1)
	c.MaxRate = cmp.Or(c.MaxRate, 50_000)
	c.StartRate = min(cmp.Or(c.StartRate, 10), c.MaxRate)
	c.Step, c.MaxTime = cmp.Or(c.Step, 3*time.Second), cmp.Or(c.MaxTime, 2*time.Minute)
	if c.Progress == nil {
		c.Progress = func(Trial) {}
	}
	c.machine = cmp.Or(c.machine, thisMachine())
	switch {
	case c.P95 < 0:
		return c, errors.New("p95 must be positive")
	case !(c.MaxFailed > 0 && c.MaxFailed <= 100):
		return c, errors.New("max-failed must be a percentage above 0, up to 100")
	case c.MaxRate < 0 || c.MaxRate > highestRate:
		return c, fmt.Errorf("max-rate must be from 1 to %d", highestRate)
	case c.StartRate < 0:
		return c, errors.New("start-rate must be positive")
	case c.Step < 0 || c.Step > longestStep:
		return c, fmt.Errorf("step must be positive and at most %v", longestStep)
	case c.MaxTime <= c.Step:
		return c, errors.New("max-time must be longer than step")
	}
	return c, nil
}

// timeLimit is how long a request may take before it counts as failed.
func (c Config) timeLimit() time.Duration { return max(10*c.P95, minTimeLimit) }
