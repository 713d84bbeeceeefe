package admin

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/admin/machine"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/eventlog"
)

// Config says what the admin listener works on. Catalog, Log, Store, Token and Jobs are required.
type Config struct {
	Catalog *i18n.Catalog
	// Log carries purges, and lists the servers.
	Log *eventlog.Log
	// Store keeps the named tokens, the sessions and the drafts.
	Store *store.Store
	// Token is the owner's. It has the admin role, and needs no database.
	Token string
	// Jobs supplies the queues and their dead letters, and runs the machine's job. It must not have started.
	Jobs *jobs.Runner
	// Stats returns the numbers of the public listener.
	Stats func() SiteStats
	// Warnings returns the faults of the site folder, besides those of its catalogs, that do not stop it.
	Warnings func() []string
	Preview  Preview
	// Machine is the model that proposes translations. Without its URL, nothing is sent anywhere.
	Machine machine.Endpoint
	Logger  *slog.Logger

	lookupTimeout, queuesTimeout time.Duration // tests set their own, since a slow machine is no outage
}

const (
	// requestTimeout bounds a request's work. It leaves room for a large import.
	requestTimeout = time.Minute
	// lookupTimeout bounds the check of a credential, so that a frozen database does not freeze the dashboard too.
	lookupTimeout = 3 * time.Second
	// queuesTimeout is how long the other numbers wait for those that are in the database.
	queuesTimeout = time.Second
)

type server struct {
	Config
	guard   *guard
	drafts  *drafts.Store
	machine *machine.Translator // nil unless configured
	usage   usage
	started time.Time
}

// New returns the Fiber app of the admin listener, for the caller to serve and shut down.
func New(cfg Config) (*fiber.App, error) {
	cfg.Logger = cmp.Or(cfg.Logger, slog.Default())
	cfg.lookupTimeout, cfg.queuesTimeout = cmp.Or(cfg.lookupTimeout, lookupTimeout), cmp.Or(cfg.queuesTimeout, queuesTimeout)
	switch {
	case cfg.Catalog == nil:
		return nil, errors.New("admin: Catalog is required")
	case cfg.Log == nil:
		return nil, errors.New("admin: Log is required")
	case cfg.Store == nil:
		return nil, errors.New("admin: Store is required")
	case cfg.Token == "":
		return nil, errors.New("admin: Token is required")
	case cfg.Jobs == nil:
		return nil, errors.New("admin: Jobs is required")
	}
	s := &server{Config: cfg, guard: newGuard(cfg), drafts: drafts.New(database.Of(cfg.Store)), started: time.Now()}
	s.usage.surveys = map[string]*survey{}
	if cfg.Machine.URL != "" {
		var err error
		if s.machine, err = machine.New(cfg.Machine, cfg.Catalog, database.Of(cfg.Store), cfg.Jobs); err != nil {
			return nil, err
		}
	}

	app := fiber.New(fiber.Config{
		Immutable:                    true, // keys and names outlive their request
		CaseSensitive:                true,
		StrictRouting:                true,
		DisableStartupMessage:        true,
		DisablePreParseMultipartForm: true,
		Network:                      fiber.NetworkTCP,
		Concurrency:                  1024,
		BodyLimit:                    maxBody,
		ReadBufferSize:               32 << 10, // the site's own cookies arrive here too
		ReadTimeout:                  10 * time.Second,
		WriteTimeout:                 requestTimeout,
		IdleTimeout:                  time.Minute,
		ErrorHandler:                 s.sendProblem,
	})
	app.Server().HeaderReceived = s.allowImports
	app.Use(recover.New(), prepare)
	for _, r := range s.routes() {
		app.Add(r.method, r.path, s.guard.admit(r.audience), r.handle)
	}
	app.Use(serveInterface, s.serveSiteFile)
	return app, nil
}

// prepare gives a request its deadline, and its response the headers that suit the API.
func prepare(c *fiber.Ctx) error {
	ctx, cancel := context.WithTimeout(context.Background(), requestTimeout)
	defer cancel()
	c.SetUserContext(ctx)
	c.Set(fiber.HeaderCacheControl, "no-store")
	c.Set(fiber.HeaderContentSecurityPolicy, "default-src 'none'; frame-ancestors 'self'")
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	c.Set(fiber.HeaderReferrerPolicy, "same-origin")
	return c.Next()
}
