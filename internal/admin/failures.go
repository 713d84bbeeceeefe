package admin

import (
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"
	"golang.org/x/time/rate"
)

const (
	failureBurst = 50
	failureEvery = 2 * time.Second
	guessDelay   = 250 * time.Millisecond
	maxAddresses = 4096
)

// failures limits the guessing of tokens, by address. Past the limit a wrong token gets 429.
// A right one still passes, or anyone behind the same proxy could lock its owner out; so what
// slows a guesser is that both then wait for their answer.
type failures struct {
	logger  *slog.Logger
	warning rate.Sometimes

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
}

func newFailures(logger *slog.Logger) *failures {
	return &failures{logger: logger, warning: rate.Sometimes{Interval: time.Minute}, buckets: map[string]*rate.Limiter{}}
}

// slow holds a request whose address is past the limit.
func (f *failures) slow(c *fiber.Ctx) {
	f.mu.Lock()
	bucket := f.buckets[c.IP()]
	f.mu.Unlock()
	if bucket != nil && bucket.Tokens() < 1 {
		time.Sleep(guessDelay)
	}
}

// count records a wrong token and returns its refusal.
func (f *failures) count(c *fiber.Ctx) error {
	if f.bucket(c.IP()).Allow() {
		return refuse(http.StatusUnauthorized, "This token is not valid. It may have been revoked.")
	}
	f.warning.Do(func() { f.logger.Warn("many wrong admin tokens", "address", c.IP()) })
	c.Set(fiber.HeaderRetryAfter, "2")
	return refuse(http.StatusTooManyRequests, "Too many wrong tokens came from this address. This one is wrong too.")
}

func (f *failures) bucket(addr string) *rate.Limiter {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.buckets[addr] == nil {
		if len(f.buckets) >= maxAddresses {
			clear(f.buckets)
		}
		f.buckets[addr] = rate.NewLimiter(rate.Every(failureEvery), failureBurst)
	}
	return f.buckets[addr]
}
