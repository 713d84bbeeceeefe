package i18n

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/cache"
)

const (
	rollTopic = "servers"
	// rollWait is how long a roll call waits for the servers that have not answered.
	rollWait = 250 * time.Millisecond
	// Servers report unasked every reportEvery, and a silent one is listed for forgetAfter.
	reportEvery = 20 * time.Second
	forgetAfter = time.Minute
)

// ErrOtherDatabase means that a live server shares this one's Redis namespace but not its
// database, so that the two would show different text.
var ErrOtherDatabase = errors.New("i18n: a running server in this Redis namespace uses another database")

// A Server is one process's report of how far it has followed the log.
type Server struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Position
	Self          bool      `json:"self"`
	Answered      bool      `json:"answered"` // false if the report is from before this roll call
	OtherDatabase bool      `json:"other_database"`
	Seen          time.Time `json:"seen"`
}

// The roll lists the other servers. It is kept by asking over the bus rather than in Redis's keys,
// where a killed server would look alive for a while.
type roll struct {
	mu      sync.Mutex
	servers map[string]Server
	changed chan struct{} // closed and replaced at each report
}

type report struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Position
	Asking  bool `json:"asking,omitempty"`
	Leaving bool `json:"leaving,omitempty"`
}

// Servers asks every server in the namespace for its revision. It lists this one first, and
// includes those that have fallen silent within the last minute.
func (c *Catalog) Servers(ctx context.Context) []Server {
	asked := time.Now()
	if c.config.Redis != nil {
		if listeners, err := c.report(ctx, report{Asking: true}); err == nil {
			c.awaitReports(ctx, asked, listeners)
		}
	}
	self := Server{ID: c.id, Name: c.config.Server, Position: c.position(), Self: true, Answered: true, Seen: asked}
	return append([]Server{self}, c.knownServers(asked)...)
}

func (c *Catalog) awaitReports(ctx context.Context, asked time.Time, listeners int) {
	ctx, cancel := context.WithTimeout(ctx, rollWait)
	defer cancel()
	for ctx.Err() == nil {
		c.roll.mu.Lock()
		changed, answers := c.roll.changed, 1
		for _, server := range c.roll.servers {
			if !server.Seen.Before(asked) {
				answers++
			}
		}
		c.roll.mu.Unlock()
		if listeners >= 0 && answers >= listeners {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (c *Catalog) knownServers(asked time.Time) []Server {
	c.roll.mu.Lock()
	c.roll.forgetSilent()
	servers := slices.Collect(maps.Values(c.roll.servers))
	c.roll.mu.Unlock()
	for i, server := range servers {
		servers[i].Answered, servers[i].OtherDatabase = !server.Seen.Before(asked), c.otherEpoch(server.Epoch)
	}
	slices.SortFunc(servers, func(a, b Server) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return servers
}

func (r *roll) forgetSilent() {
	maps.DeleteFunc(r.servers, func(_ string, s Server) bool { return time.Since(s.Seen) > forgetAfter })
}

func (c *Catalog) otherEpoch(epoch string) bool {
	own := c.position().Epoch
	return own != "" && epoch != "" && own != epoch
}

// joinServers starts answering roll calls, and refuses to join a server that has another database.
func (c *Catalog) joinServers() error {
	if c.config.Redis == nil {
		return nil
	}
	c.roll.servers, c.roll.changed = map[string]Server{}, make(chan struct{})
	asked, rejoined := make(chan struct{}, 1), make(chan struct{}, 1)
	unsubscribe := c.config.Redis.Subscribe(rollTopic, cache.Subscriber{
		Resync: func() { signal(rejoined) },
		Message: func(payload []byte) {
			var r report
			if json.Unmarshal(payload, &r) == nil && r.ID != c.id {
				c.record(r)
				if r.Asking {
					signal(asked)
				}
			}
		},
	})
	c.spawn(func() {
		defer unsubscribe()
		c.answer(asked, rejoined)
	})
	for _, server := range c.Servers(c.ctx) {
		if server.OtherDatabase {
			return fmt.Errorf("%w: %s; give both the same database, or each its own namespace", ErrOtherDatabase, server.Name)
		}
	}
	return nil
}

// answer reports when asked, now and then, and on leaving.
func (c *Catalog) answer(asked, rejoined <-chan struct{}) {
	tick := time.NewTicker(reportEvery)
	defer tick.Stop()
	for r := (report{}); !r.Leaving; {
		select {
		case <-asked:
		case <-tick.C:
		case <-rejoined:
			r.Asking = true
		case <-c.ctx.Done():
			r.Leaving = true
		}
		if _, err := c.report(context.Background(), r); err != nil {
			tick.Reset(retryGap)
		} else {
			r.Asking = false
			tick.Reset(reportEvery)
		}
	}
}

func (c *Catalog) report(ctx context.Context, r report) (listeners int, err error) {
	r.ID, r.Name, r.Position = c.id, c.config.Server, c.position()
	payload, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	return c.config.Redis.Publish(ctx, rollTopic, payload)
}

func (c *Catalog) record(r report) {
	c.roll.mu.Lock()
	defer c.roll.mu.Unlock()
	c.roll.forgetSilent()
	if r.Leaving {
		delete(c.roll.servers, r.ID)
		return
	}
	if c.roll.servers[r.ID].Epoch != r.Epoch && c.otherEpoch(r.Epoch) {
		c.config.Logger.Error("a server in this Redis namespace uses another database; edits do not pass between us", "server", r.Name)
	}
	c.roll.servers[r.ID] = Server{ID: r.ID, Name: r.Name, Position: r.Position, Seen: time.Now()}
	close(c.roll.changed)
	c.roll.changed = make(chan struct{})
}
