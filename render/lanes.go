package render

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// DefaultLane is the name of the lane for work that names none.
const DefaultLane = "default"

// Lanes is a set of named limiters, one per kind of work, so that a slow kind cannot take the
// slots or the queue of a fast one.
type Lanes struct{ limiters []*Limiter }

// NewLanes returns the default lane and the named ones. A named lane takes Priority, Pressure,
// Busy and Logger from main unless it sets its own.
func NewLanes(main LimiterConfig, named map[string]LimiterConfig) (*Lanes, error) {
	main.Name = DefaultLane
	configs := []LimiterConfig{main}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if name == "" || name == DefaultLane {
			return nil, fmt.Errorf("render: %q cannot name a lane: it stands for the main limiter", name)
		}
		configs = append(configs, named[name].asLane(name, main))
	}
	lanes := &Lanes{}
	for _, cfg := range configs {
		l, err := NewLimiter(cfg)
		if err != nil {
			lanes.Close()
			return nil, err
		}
		lanes.limiters = append(lanes.limiters, l)
	}
	return lanes, nil
}

func (c LimiterConfig) asLane(name string, main LimiterConfig) LimiterConfig {
	c.Name = name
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
