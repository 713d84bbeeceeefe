package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
)

// DefaultLane is the name of the lane for work that names none.
const DefaultLane = "default"

// Lanes is a set of named limiters, one per kind of work, so that a slow kind cannot take the
// slots or the queue of a fast one.
type Lanes struct {
	limiters []*Limiter
	passes   *passes
}

// NewLanes returns the default lane and the named ones. A named lane takes Priority, Pressure,
// Busy and Logger from main unless it sets its own. All lanes share main's passes, or its NoPasses.
func NewLanes(main LimiterConfig, named map[string]LimiterConfig) (*Lanes, error) {
	main.Name = DefaultLane
	configs := []LimiterConfig{main}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if name == "" || name == DefaultLane {
			return nil, fmt.Errorf("render: %q cannot name a lane: it stands for the main limiter", name)
		}
		configs = append(configs, named[name].asLane(name, main))
	}
	lanes := &Lanes{passes: newPasses(main.PassKey)}
	for _, cfg := range configs {
		l, err := newLimiterWith(cfg, lanes.passes)
		if err != nil {
			lanes.Close()
			return nil, err
		}
		lanes.limiters = append(lanes.limiters, l)
	}
	return lanes, nil
}

func (c LimiterConfig) asLane(name string, main LimiterConfig) LimiterConfig {
	c.Name, c.NoPasses = name, c.NoPasses || main.NoPasses
	c.Busy = cmp.Or(c.Busy, main.Busy)
	c.Logger = cmp.Or(c.Logger, main.Logger)
	if c.Priority == nil {
		c.Priority = main.Priority
	}
	if c.Pressure == nil {
		c.Pressure = main.Pressure
	}
	return c
}

// SetPassKey replaces the PassKey of the configuration, for one that is known only later.
// Call it before the first request.
func (ls *Lanes) SetPassKey(key []byte) { ls.passes.key = sha256.Sum256(key) }

// Lane returns the limiter with that name, the default one for "", or nil if there is none.
func (ls *Lanes) Lane(name string) *Limiter {
	name = cmp.Or(name, DefaultLane)
	for _, l := range ls.limiters {
		if l.cfg.Name == name {
			return l
		}
	}
	return nil
}

// Stats returns the numbers of the default lane, then those of the others by name.
func (ls *Lanes) Stats() []Stats {
	stats := make([]Stats, len(ls.limiters))
	for i, l := range ls.limiters {
		stats[i] = l.Stats()
	}
	return stats
}

// Close closes every lane.
func (ls *Lanes) Close() {
	for _, l := range ls.limiters {
		l.Close()
	}
}
