package throttle

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/render"
)

// Throttle enforces a [Config]. It is safe for concurrent use.
type Throttle struct {
	epoch   time.Time
	proxies proxies
	rules   []*rule
	remote  *remote
	monitor *monitor // nil without thresholds
	fleets  map[string]*fleet

	stop       context.CancelFunc
	goroutines sync.WaitGroup
}

// New returns a throttle, or an error that names the invalid field.
func New(cfg Config) (*Throttle, error) {
	cfg = cfg.withDefaults()
	t := &Throttle{epoch: time.Now(), remote: newRemote(cfg), fleets: make(map[string]*fleet)}
	if err := t.configure(cfg); err != nil {
		return nil, fmt.Errorf("throttle: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	t.stop = stop
	if t.monitor != nil {
		t.goroutines.Go(func() { repeat(ctx, sampleEvery, t.monitor.sample) })
	}
	for lane, most := range cfg.FleetCaps {
		f := newFleet(t.remote, lane, most, cfg.LeaseLifetime)
		t.fleets[lane] = f
		t.goroutines.Go(func() { repeat(ctx, cfg.LeaseLifetime/5, f.renew) })
	}
	return t, nil
}

func (t *Throttle) configure(cfg Config) (err error) {
	if err = cfg.validate(); err != nil {
		return err
	}
	if t.proxies, err = parseProxies(cfg.TrustedProxies); err != nil {
		return err
	}
	if t.rules, err = compileRules(cfg); err != nil {
		return err
	}
	if cfg.Resources != (Thresholds{}) {
		t.monitor, err = newMonitor(cfg.Resources, os.DirFS("/"), cfg.Logger)
	}
	return err
}

// repeat calls step now and then at intervals, until ctx ends.
func repeat(ctx context.Context, every time.Duration, step func()) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()
	for ctx.Err() == nil {
		step()
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// Close stops watching resources and renewing leases.
func (t *Throttle) Close() {
	t.stop()
	t.goroutines.Wait()
}

// Middleware applies the rate limits to the handlers after it.
func (t *Throttle) Middleware() fiber.Handler {
	return func(c *fiber.Ctx) error {
		if !t.check(c, t.rules) {
			return nil
		}
		return c.Next()
	}
}

// Split returns the rate limits as two checks, to go on either side of sign-in middleware. The
// second has the rules that read c.Locals. A check that returns false has answered with 429.
func (t *Throttle) Split() (before, after func(*fiber.Ctx) bool) {
	half := func(late bool) func(*fiber.Ctx) bool {
		rules := slices.DeleteFunc(slices.Clone(t.rules), func(r *rule) bool { return r.readsLocals() != late })
		return func(c *fiber.Ctx) bool { return t.check(c, rules) }
	}
	return half(false), half(true)
}

// check refuses a request at no cost to any rule, or takes a token from each that applies.
func (t *Throttle) check(c *fiber.Ctx, rules []*rule) bool {
	if len(rules) == 0 {
		return true
	}
	paid := make([]charge, 0, 4)
	for _, r := range rules {
		ch, applies := r.charge(c, t.proxies)
		if !applies {
			continue
		}
		if !t.spend(&ch, 1) {
			for i := range paid {
				t.spend(&paid[i], -1)
			}
			r.limited.Add(1)
			ch.refuse(c)
			return false
		}
		paid = append(paid, ch)
	}
	for _, ch := range paid {
		ch.rule.allowed.Add(1)
	}
	if len(paid) > 0 {
		earlier, _ := c.Locals(chargesKey{}).([]charge)
		c.Locals(chargesKey{}, append(earlier, paid...))
		describeEmptiest(c, paid)
	}
	return true
}

type chargesKey struct{}

// Refund gives back the tokens that a request has paid, such as for a redirect that the client did not ask for.
func (t *Throttle) Refund(c *fiber.Ctx) {
	paid, _ := c.Locals(chargesKey{}).([]charge)
	if len(paid) == 0 {
		return
	}
	c.Locals(chargesKey{}, nil)
	for i := range paid {
		t.spend(&paid[i], -1)
	}
	describeEmptiest(c, paid)
}

// spend takes tokens from a bucket, or puts them back. The local copy of a shared bucket follows
// Redis, so it refuses a flood without a round trip and is ready to take over.
func (t *Throttle) spend(ch *charge, tokens time.Duration) (ok bool) {
	now, cost := time.Since(t.epoch), tokens*ch.quota.interval
	ch.debt, ok = ch.rule.buckets.spend(ch.hash, now, cost, ch.quota.depth)
	if !ok || ch.sharedKey == "" {
		return ok
	}
	debt, ok, err := t.remote.spend(ch.sharedKey, cost, ch.quota.depth)
	if err != nil {
		return true
	}
	ch.debt = debt
	ch.rule.buckets.set(ch.hash, now+debt)
	return ok
}

// Lane returns cfg with the resource thresholds and the named lane's fleet cap plugged in.
// The main lane is [render.DefaultLane].
func (t *Throttle) Lane(name string, cfg render.LimiterConfig) render.LimiterConfig {
	if t.monitor != nil && cfg.Pressure == nil {
		cfg.Pressure = t.monitor
	}
	if f := t.fleets[name]; f != nil {
		cfg.Leases = f
		cfg.Slots = min(cmp.Or(cfg.Slots, f.most), f.most) // the rest wait in the queue, not at Redis
	}
	return cfg
}

// Stats is a throttle's state now, and its counts since it was made.
type Stats struct {
	Rules         []RuleStats `json:"rules"`
	Keys          int         `json:"keys"`           // buckets in memory
	RedisFailures uint64      `json:"redis_failures"` // times that local limits took over
	CPU           float64     `json:"cpu"`            // percent; 0 if not watched
	Memory        float64     `json:"memory"`         // percent; 0 if not watched
	Overloaded    bool        `json:"overloaded"`
}

// RuleStats counts the requests that one rule let through and refused.
type RuleStats struct {
	Name    string `json:"name"`
	Allowed uint64 `json:"allowed"`
	Limited uint64 `json:"limited"`
}

// Stats returns the throttle's numbers.
func (t *Throttle) Stats() Stats {
	s := Stats{Rules: make([]RuleStats, len(t.rules)), RedisFailures: t.remote.failures.Load()}
	for i, r := range t.rules {
		s.Rules[i] = RuleStats{Name: r.name, Allowed: r.allowed.Load(), Limited: r.limited.Load()}
		s.Keys += int(r.buckets.used.Load())
	}
	if t.monitor != nil {
		last := t.monitor.last.Load()
		s.CPU, s.Memory, s.Overloaded = last.cpu.percent, last.memory.percent, last.overloaded()
	}
	return s
}
