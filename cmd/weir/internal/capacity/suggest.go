package capacity

import (
	"fmt"
	"math"
	"time"

	"github.com/weir/weir/render"
)

// Suggestion is limiter settings that admit the safe rate, and refuse what could not be served in time.
type Suggestion struct {
	Lane    string `json:"lane"`
	Slots   int    `json:"slots"`
	Queue   int    `json:"queue"`
	MaxWait Millis `json:"max_wait_ms"`
	Reason  string `json:"reason"`
}

const (
	// headroom allows for pages that take longer than the mean, and for arrivals less even than the test's.
	headroom     = 1.5
	slotsPerCore = 4
)

// suggest applies Little's law: the pages in progress are the rate times the time that each takes.
func (r *Result) suggest(miss *Trial) *Suggestion {
	rate, page := float64(r.MaxSafeRate), r.unloadedPageTime()
	s, fewest := &Suggestion{Lane: render.DefaultLane}, 2
	if server := miss.Server; server != nil {
		if server.Lane == nil {
			return nil // the limiter played no part
		}
		s.Lane, rate = server.Lane.Name, rate*(1-server.CacheHits/100)
		if r.Limit == limitWorking {
			fewest = slotsPerCore * server.Procs
		}
	}
	inProgress := rate * float64(page) / 1000
	s.Slots = max(int(math.Ceil(inProgress*headroom)), fewest)
	s.MaxWait = Millis(max(math.Floor(float64(r.Target.P95-page)), 1))
	s.Queue = max(int(rate*float64(s.MaxWait)/1000), 1)
	s.Reason = fmt.Sprintf("%.0f pages a second at %v each keep %.1f slots busy; the rest is headroom. The queue holds what can still be served within the target.", rate, page, inProgress)
	return s
}

// YAML returns the settings as lines of weir.yaml.
func (s *Suggestion) YAML() string {
	head, indent := "limiter:\n", "  "
	if s.Lane != render.DefaultLane {
		head, indent = fmt.Sprintf("lanes:\n  %q:\n", s.Lane), "    "
	}
	return fmt.Sprintf("%s%sslots: %d\n%[2]squeue: %[4]d\n%[2]smax-wait: %[5]v", head, indent, s.Slots, s.Queue, time.Duration(s.MaxWait)*time.Millisecond)
}
