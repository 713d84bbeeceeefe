package app

import (
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/render"
	"golang.org/x/time/rate"
)

// A flood can make every request fail, and chooses their paths. So failures are logged in bursts
// of failureBurst and then one a second, and each line is cut short.
const (
	failureBurst   = 20
	maxLoggedPath  = 200
	maxLoggedError = 2000
	maxLoggedStack = 8000
)

// failureLog samples failures for each page apart, so that one that is flooded hides no other's.
type failureLog struct {
	mu      sync.Mutex
	sources map[string]*failureSample
}

type failureSample struct {
	allowance *rate.Limiter
	skipped   int
}

// take reports whether to log a failure, and if so how many were skipped before it.
func (f *failureLog) take(source string) (skipped int, ok bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	sample := f.sources[source]
	if sample == nil {
		if f.sources == nil {
			f.sources = map[string]*failureSample{}
		}
		sample = &failureSample{allowance: rate.NewLimiter(rate.Every(time.Second), failureBurst)}
		f.sources[source] = sample
	}
	if !sample.allowance.Allow() {
		sample.skipped++
		return 0, false
	}
	skipped, sample.skipped = sample.skipped, 0
	return skipped, true
}

// logRequestFailure leaves out the query, which may hold secrets.
func (s *Site) logRequestFailure(v *visit, err error) {
	var source string
	if v.page != nil {
		source = v.page.Path
	}
	s.logFailure(source, v.requestID(), v.askedPath(), err)
}

// logFailure logs a sample of the failures of one source, which the site and not a visitor names.
func (s *Site) logFailure(source, requestID, path string, err error) {
	skipped, ok := s.failures.take(source)
	if !ok {
		return
	}
	attrs := []any{"request_id", requestID, "path", shorten(path, maxLoggedPath), "error", err}
	if text := err.Error(); len(text) > maxLoggedError {
		attrs[len(attrs)-1] = shorten(text, maxLoggedError)
	}
	if panicked, ok := errors.AsType[*render.PanicError](err); ok {
		attrs = append(attrs, "stack", shorten(string(panicked.Stack), maxLoggedStack))
	}
	if skipped > 0 {
		attrs = append(attrs, "skipped", skipped)
	}
	s.log.Error("request failed", attrs...)
}

// shorten returns a copy of at most about n bytes. It keeps both ends, since an error ends with its cause.
func shorten(text string, n int) string {
	if len(text) <= n {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:n*3/4]+"…"+text[len(text)-n/4:], "")
}
