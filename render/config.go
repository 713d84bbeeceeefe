package render

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"github.com/gofiber/fiber/v2"
)

// LimiterConfig configures a [Limiter]. Zero means default.
type LimiterConfig struct {
	// Name labels the limiter in logs and stats. The default is "default".
	Name string `yaml:"-"`
	// Slots is the most pages that load or render at once. The default is 16 per core, at least 128.
	// Under overload the limiter finds by itself how many of them raise throughput.
	Slots int `yaml:"slots"`
	// Queue is the most requests that wait for a slot. The default is 2048; the bound on the
	// predicted wait usually refuses long before that.
	Queue int `yaml:"queue"`
	// Deadline is how long a page may take once it has a slot. The default is 10 s.
	Deadline time.Duration `yaml:"deadline"`
	// MaxWait is how long a request stays in a queue that has stopped moving.
	// The default is 3 s, or Deadline if that is shorter.
	MaxWait time.Duration `yaml:"max-wait"`
	// NoPasses stops the busy page from asking refused visitors for proof of work, and from setting a cookie.
	NoPasses bool `yaml:"no-passes"`

	// PassKey signs puzzles, so that none can be solved ahead of time or for another site. Give all
	// servers the same random bytes; a Site does so itself. Passes also work without a key.
	PassKey []byte `yaml:"-"`
	// Priority ranks a request that cannot start at once. The default is [DefaultPriority].
	Priority func(*fiber.Ctx) Priority `yaml:"-"`
	// Pressure, if set, can refuse all new work.
	Pressure Pressure `yaml:"-"`
	// Leases, if set, must grant each page a lease before it runs.
	Leases Leaser `yaml:"-"`
	// Busy is what [Limiter.Middleware] answers a refusal with. The default is a page in English.
	Busy *BusyPage `yaml:"-"`
	// Logger gets the backlog warning. The default is [slog.Default].
	Logger *slog.Logger `yaml:"-"`
}

// Pressure tells a limiter that the machine is short of something, such as memory.
type Pressure interface {
	// Overloaded is called for every request and must not block.
	Overloaded() bool
}

// PressureFunc makes a function a [Pressure].
type PressureFunc func() bool

// Overloaded calls f.
func (f PressureFunc) Overloaded() bool { return f() }

// Leaser enforces a cap that reaches beyond one limiter, such as one for a fleet of servers.
type Leaser interface {
	// Lease reports whether one more page may run. If so, release is called once, when it ends.
	Lease(ctx context.Context) (release func(), ok bool)
}

func (c LimiterConfig) withDefaults() LimiterConfig {
	c.Name = cmp.Or(c.Name, DefaultLane)
	c.Slots = cmp.Or(c.Slots, max(128, 16*runtime.GOMAXPROCS(0)))
	c.Queue = cmp.Or(c.Queue, 2048)
	c.Deadline = cmp.Or(c.Deadline, 10*time.Second)
	c.MaxWait = cmp.Or(c.MaxWait, min(3*time.Second, c.Deadline))
	c.Logger = cmp.Or(c.Logger, slog.Default())
	if c.Busy == nil {
		c.Busy = NewBusyPage(nil)
	}
	if c.Priority == nil {
		c.Priority = DefaultPriority
	}
	return c
}

func (c LimiterConfig) validate() error {
	return cmp.Or(
		positive(c.Name, "Slots", c.Slots),
		positive(c.Name, "Queue", c.Queue),
		positive(c.Name, "Deadline", c.Deadline),
		positive(c.Name, "MaxWait", c.MaxWait),
	)
}

func positive[T int | time.Duration](lane, field string, value T) error {
	if value > 0 {
		return nil
	}
	return fmt.Errorf("render: limiter %q: %s is %v; it must be positive, or zero for the default", lane, field, value)
}
