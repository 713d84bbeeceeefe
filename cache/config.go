package cache

import (
	"cmp"
	"errors"
	"log/slog"
	"time"

	"github.com/weir/weir/internal/metrics"
)

// Config configures a [Cache]. Zero means default.
type Config struct {
	// Name sets this cache apart from others in Redis, and is required with Redis.
	Name string
	// Lifetime counts from the read of the source, whichever tier a value came through. Default: one minute.
	Lifetime time.Duration
	// Wait is how long callers wait for an expired value to load before they get the old one. Default: 250 ms.
	Wait time.Duration
	// Stale is how long past its lifetime a value may stand in for a slow or failing source. Default: one hour.
	Stale time.Duration
	// LoadTimeout limits one load. Default: 10 s.
	LoadTimeout time.Duration
	// MaxBytes bounds the memory tier. Default: 64 MiB, or a sixteenth of the process's memory limit if that is less.
	MaxBytes int64
	// Redis shares values, as JSON, and invalidations between servers. Optional.
	Redis  *Redis
	Logger *slog.Logger
}

func (c Config) resolve() (Config, error) {
	switch {
	case c.Lifetime < 0:
		return c, errors.New("cache: Lifetime is negative")
	case c.Wait < 0:
		return c, errors.New("cache: Wait is negative")
	case c.Stale < 0:
		return c, errors.New("cache: Stale is negative")
	case c.LoadTimeout < 0:
		return c, errors.New("cache: LoadTimeout is negative")
	case c.MaxBytes < 0:
		return c, errors.New("cache: MaxBytes is negative")
	case c.Redis != nil && !plainName.MatchString(c.Name):
		return c, errors.New("cache: with Redis, Name must be " + plainNameRule)
	}
	c.Lifetime = cmp.Or(c.Lifetime, time.Minute)
	c.Wait = cmp.Or(c.Wait, 250*time.Millisecond)
	c.Stale = cmp.Or(c.Stale, time.Hour)
	c.LoadTimeout = cmp.Or(c.LoadTimeout, 10*time.Second)
	c.MaxBytes = cmp.Or(c.MaxBytes, metrics.MemoryBudget(64<<20, 16))
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c, nil
}

// freshFor is the age at which a value that is still in use gets refreshed.
func (c Config) freshFor() time.Duration { return c.Lifetime - c.Lifetime/5 }
