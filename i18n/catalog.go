package i18n

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/internal/eventlog"
)

// ErrUnknownLocale means that the catalog does not offer a locale.
var ErrUnknownLocale = errors.New("i18n: unknown locale")

// A Catalog holds the translations of every locale. It is safe for concurrent use.
// Its [Editor] has the methods that list and change them.
type Catalog struct {
	*Editor

	config    Config
	host      Host
	log       *eventlog.Log
	snapshots *cache.Cache[Snapshot] // nil without a Source or Store
	current   atomic.Pointer[Tables]
	progress  atomic.Pointer[progress]
	misses    misses
	reloading sync.Mutex

	// mu guards the edits and the making of tables. It is never held across I/O.
	mu        sync.Mutex
	edits     map[string]*localeEdits // of every locale that has been offered
	editCount uint64                  // how often the edits have changed

	ctx     context.Context
	cancel  context.CancelFunc
	closing sync.RWMutex // orders the start of a goroutine against Close
	running sync.WaitGroup
}

// A Host is a program, such as package app, whose catalog files are one part of a larger release.
type Host struct {
	// Files are the first files.
	Files *Files
	// Reload is called for every reload and invalidation, one at a time. It calls [ReadFiles], checks the
	// rest of its release, and then calls [Catalog.Use]. It must not use the [Editor], reload or invalidate.
	Reload func(ctx context.Context) error
	// Log is the log that the host follows too, opened with the catalog's Store and Redis. Default: one of the catalog's own.
	Log *eventlog.Log
	// Read, if set, is called when [Catalog.Table] gives out a table, and Edited once edits have replaced some. Both must be quick.
	Read, Edited func()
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
	files, err := ReadFiles(config, nil)
	if err != nil {
		return nil, err
	}
	return NewHosted(config, Host{Files: files})
}

// NewHosted is [New] for a [Host]. Another server's invalidation may call host.Reload before it returns.
func NewHosted(config Config, host Host) (*Catalog, error) {
	config, err := config.resolve()
	if err != nil {
		return nil, err
	}
	c := &Catalog{config: config, host: host, log: host.Log, edits: map[string]*localeEdits{}}
	c.Editor = &Editor{catalog: c, store: config.Store, origins: newOrigins(c)}
	c.misses.counters = map[missKey]*Miss{}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	if err := c.open(); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (c *Catalog) open() (err error) {
	if c.config.Source != nil || c.config.Store != nil {
		// The catalog keeps the last good edits itself, so the cache can drop an expired copy at once.
		c.snapshots, err = cache.New(cache.Config{
			Name: "edits", Lifetime: c.config.Lifetime, Stale: time.Second, Redis: c.config.Redis, Logger: c.config.Logger,
		}, c.readSource)
		if err != nil {
			return err
		}
	}
	if c.log == nil {
		c.log, err = eventlog.Open(eventlog.Config{Store: c.config.Store, Redis: c.config.Redis, Server: c.config.Server, Logger: c.config.Logger})
		if err != nil {
			return err
		}
	}
	if c.host.Reload == nil {
		c.host.Reload = c.reloadFiles
	}
	first := c.host.Files
	c.host.Files = nil // or they would outlive their release
	c.log.Follow(c.follow, func(at Position) {
		c.progress.Store(&progress{Position: at})
		c.Use(first)
	})
	if c.origins != nil {
		c.spawn(func() { c.origins.run(c.ctx) })
	}
	return nil
}

// Close stops the catalog's background work. Its tables stay usable; its Store and Redis stay open.
func (c *Catalog) Close() error {
	c.closing.Lock()
	c.cancel()
	c.closing.Unlock()
	if c.log != c.host.Log {
		c.log.Close()
	}
	c.running.Wait()
	if c.snapshots != nil {
		c.snapshots.Close()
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

func (c *Catalog) files() *Files { return c.current.Load().files }

// Default returns the default locale.
func (c *Catalog) Default() string { return c.files().Default() }

// Locales returns the offered locales, the default first. Do not modify the result.
func (c *Catalog) Locales() []string { return c.files().Locales() }

// Problems returns what was left out of the files, such as messages that do not parse. Do not modify the result.
func (c *Catalog) Problems() []format.Problem { return c.files().Problems() }

// Offered returns the catalog's spelling of tag, ignoring case and taking "_" for "-".
func (c *Catalog) Offered(tag string) (canonical string, ok bool) { return c.files().Offered(tag) }

// Negotiate returns the offered locale that suits an Accept-Language header best, or the default.
// It never offers one language for another, and skips entries that are malformed.
func (c *Catalog) Negotiate(acceptLanguage string) string { return c.files().Negotiate(acceptLanguage) }

// Table returns the current table of a locale. One that is not offered gets the table of its
// nearest parent that is, or the default's. The pointer stays the same until something that it draws on changes.
func (c *Catalog) Table(locale string) *Table { return c.table(context.Background(), locale) }

// table is Table with a context, which can end the brief wait for a load, and whose
// [cache.Tally] counts that load's Redis commands.
func (c *Catalog) table(ctx context.Context, locale string) *Table {
	if c.host.Read != nil {
		c.host.Read()
	}
	return c.current.Load().Table(ctx, locale)
}

// Servers asks every server in the Redis namespace for its revision and its last reload error.
// It lists this one first, and includes those that have fallen silent within the last minute.
func (c *Catalog) Servers(ctx context.Context) []Server { return c.log.Servers(ctx) }

// Stats returns the catalog's state and counters, without I/O.
func (c *Catalog) Stats() Stats {
	stats := Stats{
		Position: c.progress.Load().Position, Locales: len(c.Locales()),
		SourceDown: c.log.ReadsFail(), OtherDatabases: c.log.OtherDatabases(),
	}
	stats.Missing, stats.MostMissed = c.misses.summary()
	if c.snapshots != nil {
		stats.Cache = c.snapshots.Stats()
	}
	return stats
}
