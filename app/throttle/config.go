package throttle

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
)

// Config configures a [Throttle]. The zero value limits nothing.
type Config struct {
	// RateLimits are token buckets. A request must pass every rule that applies to it.
	RateLimits []Rule `yaml:"rate-limits"`
	// TrustedProxies are the addresses and CIDR ranges whose X-Forwarded-For is believed.
	TrustedProxies []string `yaml:"trusted-proxies"`
	// MaxKeys is how many clients a rule remembers, at 16 bytes each. Past it, those who have used
	// the least of their allowance are forgotten. The default is 1,048,576.
	MaxKeys int `yaml:"max-keys"`
	// Resources refuses pages while the CPU or the memory is nearly used up.
	Resources Thresholds `yaml:"resources"`
	// FleetCaps is, by lane, the most pages that all servers together run at once. It needs Redis.
	FleetCaps map[string]int `yaml:"fleet-caps"`
	// LeaseLifetime is how long a dead server's pages count against a cap. The default is 5 s.
	LeaseLifetime time.Duration `yaml:"lease-lifetime"`

	// Redis holds shared rules and fleet caps. The caller closes it.
	Redis redis.UniversalClient `yaml:"-"`
	// RedisTimeout is how long a request waits for Redis. The default is 100 ms.
	RedisTimeout time.Duration `yaml:"-"`
	// Prefix starts every Redis key. The default is "weir:".
	Prefix string `yaml:"-"`
	// Logger defaults to [slog.Default].
	Logger *slog.Logger `yaml:"-"`
}

// Thresholds are percentages of the container's limits, or of the machine where there are none.
// Pages are refused from a threshold until use falls below nine tenths of it. Zero means off.
type Thresholds struct {
	CPU    float64 `yaml:"cpu"`
	Memory float64 `yaml:"memory"` // Linux only
}

const maxMaxKeys = 1 << 28

func (c Config) withDefaults() Config {
	c.MaxKeys = cmp.Or(c.MaxKeys, 1<<20)
	c.LeaseLifetime = cmp.Or(c.LeaseLifetime, 5*time.Second)
	c.RedisTimeout = cmp.Or(c.RedisTimeout, 100*time.Millisecond)
	c.Prefix = cmp.Or(c.Prefix, "weir:")
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c
}

func (c Config) validate() error {
	switch {
	case c.MaxKeys < 0 || c.MaxKeys > maxMaxKeys:
		return fmt.Errorf("MaxKeys is %d; it must be between 1 and %d", c.MaxKeys, maxMaxKeys)
	case c.LeaseLifetime < 100*time.Millisecond:
		return fmt.Errorf("LeaseLifetime is %v; it must be at least 100ms", c.LeaseLifetime)
	case c.RedisTimeout < 0:
		return fmt.Errorf("RedisTimeout is %v; it must be positive", c.RedisTimeout)
	case len(c.FleetCaps) > 0 && c.Redis == nil:
		return errors.New("FleetCaps needs Redis")
	}
	for lane, most := range c.FleetCaps {
		if most < 1 {
			return fmt.Errorf("FleetCaps[%q] is %d; it must be positive", lane, most)
		}
	}
	return cmp.Or(validPercent("Resources.CPU", c.Resources.CPU), validPercent("Resources.Memory", c.Resources.Memory))
}

// validPercent refuses 0.8, which as a percentage would refuse every page.
func validPercent(field string, value float64) error {
	if value == 0 || value > 1 && value <= 100 {
		return nil
	}
	return fmt.Errorf("%s is %v; it must be a percentage above 1, such as 80", field, value)
}
