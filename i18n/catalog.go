package i18n

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n/format"
)

// ErrUnknownLocale means that the catalog does not offer a locale.
var ErrUnknownLocale = errors.New("i18n: unknown locale")

// A Catalog holds the translations of every locale. It is safe for concurrent use.
type Catalog struct {
	config Config
	id     string
	lineup atomic.Pointer[lineup]
	misses misses

	snapshots  *cache.Cache[Snapshot] // nil without a Source or Store
	sourceDown atomic.Bool
	follower   follower
	roll       roll
	reloading  sync.Mutex

	// mu guards the making of tables. No request waits for it, and it is never held across I/O.
	mu      sync.Mutex
	index   *index
	shelves map[string]*shelf

	ctx     context.Context
	cancel  context.CancelFunc
	closing sync.RWMutex // orders the start of a goroutine against Close
	running sync.WaitGroup
}

// Stats describes a catalog.
type Stats struct {
	Position
	Locales        int         `json:"locales"`
	Missing        uint64      `json:"missing"` // uses of messages that their locale lacks
	MostMissed     []MissedKey `json:"most_missed"`
	SourceDown     bool        `json:"source_down"`     // the last read of the Store or Source failed
	OtherDatabases int         `json:"other_databases"` // live servers in this namespace with another epoch
	Cache          cache.Stats `json:"cache"`
}

// New reads the files and returns a catalog. A file that does not parse is an error; a broken
// message is logged, and falls back. Close the catalog when done.
func New(config Config) (*Catalog, error) {
	config, err := config.resolve()
	if err != nil {
		return nil, err
	}
	c := &Catalog{config: config, id: rand.Text(), index: &index{}, shelves: map[string]*shelf{}}
	c.misses.counters = map[missKey]*Miss{}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	if err := c.open(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Catalog) open() (err error) {
	c.follower.progress.Store(&progress{})
	if c.config.Source != nil || c.config.Store != nil {
		// The shelves hold the last good value, so the cache need not.
		c.snapshots, err = cache.New(cache.Config{
			Name: "edits", Lifetime: c.config.Lifetime, Stale: time.Second, Redis: c.config.Redis, Logger: c.config.Logger,
		}, c.readSource)
		if err != nil {
			return err
		}
	}
	if err := c.Reload(c.ctx); err != nil {
		return err
	}
	if err := c.startFollowing(); err != nil {
		return err
	}
	return c.joinServers()
}

// Close stops the catalog's background work. Its tables stay usable; its Store and Redis stay open.
func (c *Catalog) Close() error {
	c.closing.Lock()
	c.cancel()
	c.closing.Unlock()
	c.running.Wait()
	if c.snapshots != nil {
		c.snapshots.Close()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.shelves {
		s.stop()
	}
	return nil
}

// spawn runs work in a goroutine that Close waits for, and reports false if the catalog is closed.
func (c *Catalog) spawn(work func()) bool {
	c.closing.RLock()
	defer c.closing.RUnlock()
	if c.ctx.Err() != nil {
		return false
	}
	c.running.Go(work)
	return true
}

// Default returns the default locale.
func (c *Catalog) Default() string { return c.config.Default }

// Locales returns the offered locales, the default first. Do not modify the result.
func (c *Catalog) Locales() []string { return c.lineup.Load().locales }

// Problems returns what was left out of the files, such as messages that do not parse. Do not modify the result.
func (c *Catalog) Problems() []format.Problem { return c.lineup.Load().problems }

// Offered returns the catalog's spelling of tag, ignoring case and taking "_" for "-".
func (c *Catalog) Offered(tag string) (canonical string, ok bool) {
	if slot := c.lineup.Load().find(tag); slot != nil {
		return slot.locale, true
	}
	return "", false
}

// offered is Offered for callers that want an error.
func (c *Catalog) offered(tag string) (string, error) {
	locale, ok := c.Offered(tag)
	if !ok {
		return "", fmt.Errorf("%w %q: the site has %s", ErrUnknownLocale, clip(tag), strings.Join(c.Locales(), ", "))
	}
	return locale, nil
}

// Table returns the current table of a locale. One that is not offered gets the table of its
// nearest parent that is, or the default's. The pointer stays the same until something that it draws on changes.
func (c *Catalog) Table(locale string) *Table { return c.TableContext(context.Background(), locale) }

// TableContext is Table with a context, which can end the brief wait for a load, and whose
// [cache.Tally] counts that load's Redis commands.
func (c *Catalog) TableContext(ctx context.Context, locale string) *Table {
	slot := c.lineup.Load().nearest(locale)
	for _, s := range slot.shelves {
		if s.due.Load() {
			c.attend(ctx, slot.shelves)
			return c.lineup.Load().nearest(locale).table.Load()
		}
	}
	return slot.table.Load()
}

// Stats returns the catalog's state and counters, without I/O.
func (c *Catalog) Stats() Stats {
	stats := Stats{Position: c.position(), Locales: len(c.Locales()), SourceDown: c.sourceDown.Load()}
	stats.Missing, stats.MostMissed = c.misses.summary()
	for _, server := range c.knownServers(time.Time{}) {
		if server.OtherDatabase {
			stats.OtherDatabases++
		}
	}
	if c.snapshots != nil {
		stats.Cache = c.snapshots.Stats()
	}
	return stats
}

// noteSource logs when the Store or Source starts to fail, and when it recovers.
func (c *Catalog) noteSource(err error) {
	if c.ctx.Err() != nil || errors.Is(err, context.Canceled) || c.sourceDown.Swap(err != nil) == (err != nil) {
		return
	}
	if err != nil {
		c.config.Logger.Warn("cannot read edits; serving the last good translations", "error", err)
	} else {
		c.config.Logger.Info("edits can be read again")
	}
}
