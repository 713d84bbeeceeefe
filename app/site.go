package app

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/app/throttle"
	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/eventlog"
	"github.com/weir/weir/internal/web"
	"github.com/weir/weir/internal/web/certs"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/pagecache"
	"github.com/weir/weir/internal/web/session"
	"github.com/weir/weir/internal/web/sitemap"
	"github.com/weir/weir/render"
	"golang.org/x/sync/semaphore"
)

// Site is a translated site and everything that serves it.
type Site struct {
	cfg Config
	log *slog.Logger

	store      *store.Store
	redis      *cache.Redis // nil without Config.Redis
	events     *eventlog.Log
	catalog    *i18n.Catalog
	jobs       *jobs.Runner
	throttle   *throttle.Throttle
	lanes      *render.Lanes
	pages      *pagecache.Cache[*cachedPage]
	sharedData *pagecache.Cache[*result]
	sessions   *session.Keeper // nil until the site starts
	sitemaps   *sitemap.Cache
	compressor *encoded.Compressor
	fiber      *fiber.App
	bodies     *web.Bodies
	headers    []field
	dev        *devLink // nil unless "weir dev" started the program

	// The rate limits that run before the user's middleware, and those that need what it stores.
	beforeUser, afterUser func(*fiber.Ctx) bool

	release atomic.Pointer[liveRelease]

	// Set before the site serves.
	addr, adminAddr string
	adminScheme     string
	certificates    certs.Source // nil without TLS
	origins         []string
	middleware      *middleware        // nil if the user has added nothing to the Fiber app
	ownRoutes       map[routeName]bool // those of its routes that are not middleware

	lifecycle    sync.Mutex // held through Start and Shutdown
	currentPhase atomic.Int32
	running      running
	ready        chan struct{}
	adapted      *semaphore.Weighted // counts the requests that are in Handler

	catalogUse catalogUse

	failures failureLog
	unrouted *meter // for requests that are not for a page
	notFound atomic.Uint64

	reloading sync.Mutex                   // serializes changes of release
	guarded   func(page, feed string) bool // for each release; nil until the site starts

	mu           sync.Mutex
	declarations []*declaration
	shared       []*sharedLoader   // which requests read without mu, since none is added after Start
	missingLanes []string          // that Lane was asked for
	meters       map[string]*meter // by declared path; they outlive releases
	closers      []func() error
}

// New reads and checks the site folder and opens the database. It does not listen: declare pages,
// then call [Site.Run], or [Site.Start] and serve [Site.Handler] yourself.
func New(cfg Config) (*Site, error) {
	devSocket := cfg.claimDev()
	cfg, err := cfg.Resolve()
	if err != nil {
		return nil, err
	}
	s := &Site{
		cfg: cfg, log: cfg.Logger, compressor: encoded.NewCompressor(), headers: responseHeaders(cfg),
		ready: make(chan struct{}), adapted: semaphore.NewWeighted(allRequests), meters: map[string]*meter{}, unrouted: newMeter(),
	}
	openDev := func() error { return s.openDev(devSocket) }
	for _, open := range []func() error{s.openRedis, s.openLimits, s.openPageCaches, s.openStore, s.openRelease, s.openCatalog, s.openFiber, openDev} {
		if err := open(); err != nil {
			return nil, errors.Join(err, s.Close())
		}
	}
	return s, nil
}

func (s *Site) openRedis() (err error) {
	if s.cfg.Redis == "" {
		return nil
	}
	if s.redis, err = cache.Connect(cache.RedisConfig{URL: s.cfg.Redis, Logger: s.log}); err == nil {
		s.closers = append(s.closers, s.redis.Close)
	}
	return err
}

func (s *Site) openLimits() (err error) {
	limits := throttle.Config{
		RateLimits: s.cfg.RateLimits, TrustedProxies: s.cfg.TrustedProxies,
		Resources: s.cfg.Resources, FleetCaps: s.cfg.FleetCaps, Logger: s.log,
	}
	if s.redis != nil {
		limits.Redis, limits.Prefix = s.redis.Client(), s.redis.Key("throttle")
	}
	if s.throttle, err = throttle.New(limits); err != nil {
		return err
	}
	s.onClose(s.throttle.Close)
	before, after := s.throttle.Split()
	s.beforeUser, s.afterUser = s.withRateLimitPage(before), s.withRateLimitPage(after)

	main := s.throttle.Lane("default", s.cfg.Limiter)
	if main.Logger == nil {
		main.Logger = s.log
	}
	named := map[string]render.LimiterConfig{}
	for name, lane := range s.cfg.Lanes {
		named[name] = s.throttle.Lane(name, lane)
	}
	named[sitemapLane] = withSitemapLane(named[sitemapLane])
	if s.lanes, err = render.NewLanes(main, named); err != nil {
		return err
	}
	s.onClose(s.lanes.Close)
	for name := range s.cfg.FleetCaps {
		if s.lanes.Lane(name) == nil {
			return fmt.Errorf("fleet-caps: there is no lane %q", name)
		}
	}
	return nil
}

func (s *Site) openPageCaches() (err error) {
	if s.pages, err = pagecache.New[*cachedPage](pagecache.Config{MaxBytes: int64(s.cfg.PageCacheMB) << 20}); err != nil {
		return err
	}
	s.onClose(s.pages.Close)
	// There is one entry for each name and locale, so they are not weighed, and none is ever evicted.
	if s.sharedData, err = pagecache.New[*result](pagecache.Config{}); err != nil {
		return err
	}
	s.onClose(s.sharedData.Close)
	s.sitemaps = sitemap.NewCache()
	s.onClose(s.sitemaps.Close)
	return nil
}

func (s *Site) openStore() (err error) {
	if s.store, err = store.Open(context.Background(), store.Config{URL: s.cfg.Database, Dir: s.cfg.DataDir, Logger: s.log}); err != nil {
		return err
	}
	s.closers = append(s.closers, s.store.Close)
	s.jobs, err = jobs.New(jobs.Config{Store: s.store, Queues: s.cfg.Queues, Logger: s.log})
	return err
}

func (s *Site) openCatalog() (err error) {
	s.reloading.Lock() // a peer may ask for a reload as soon as the catalog runs
	defer s.reloading.Unlock()
	r := s.release.Load().Release
	cfg := r.CatalogConfig()
	cfg.Source, cfg.Redis, cfg.Lifetime = s.cfg.Source, s.redis, s.cfg.CacheLifetime
	if s.events, err = eventlog.Open(eventlog.Config{Store: cfg.Store, Redis: s.redis, Logger: s.log}); err != nil {
		return err
	}
	s.onClose(s.events.Close)
	if s.catalog, err = i18n.NewHosted(cfg, i18n.Host{Files: r.Messages, Log: s.events, Reload: s.reload, Read: s.catalogUse.noteRead, Edited: s.catalogUse.noteEdit}); err != nil {
		return err
	}
	s.closers = append(s.closers, s.catalog.Close)
	s.publish(r, nil)
	s.events.Follow(s.follow, nil)
	return nil
}

func (s *Site) onClose(f func()) {
	s.closers = append(s.closers, func() error { f(); return nil })
}

// Close releases a site that is not going to start. [Site.Shutdown] and [Site.Run] do so themselves.
func (s *Site) Close() error {
	s.mu.Lock()
	closers := s.closers
	s.closers = nil
	s.mu.Unlock()
	var errs []error
	for _, closer := range slices.Backward(closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}

// Fiber returns the app beneath the site, for middleware and routes of your own. Add them before Start or Run.
// They run before pages and static files, and see a page's path as it was declared: without the
// locale, and not as its translated slug.
func (s *Site) Fiber() *fiber.App { return s.fiber }

// Catalog returns the site's translations.
func (s *Site) Catalog() *i18n.Catalog { return s.catalog }

// Jobs returns the job runner. Define jobs before Run.
func (s *Site) Jobs() *jobs.Runner { return s.jobs }

// DB returns the site's database, in which your own tables can live beside Weir's.
func (s *Site) DB() *sql.DB { return s.store.DB() }

// Redis returns the site's Redis, for a [cache.Cache] of your own, or nil if it has none.
func (s *Site) Redis() *cache.Redis { return s.redis }
