package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/admin"
	"github.com/weir/weir/internal/web"
	"golang.org/x/sync/errgroup"
)

const maxAdminConnections = 100

// Run serves the site until ctx ends, then drains: /readyz fails, the listeners close, and running
// requests and jobs get to finish. It closes the site, and returns nil after a clean shutdown.
func (s *Site) Run(ctx context.Context) (err error) {
	defer func() { err = errors.Join(err, s.Close()) }()

	public, err := web.Listen(s.cfg.Addr, s.cfg.MaxConnections)
	if err != nil {
		return fmt.Errorf("addr: %w", err)
	}
	defer public.Close()
	private, err := web.Listen(s.cfg.AdminAddr, maxAdminConnections)
	if err != nil {
		return fmt.Errorf("admin-addr: %w", err)
	}
	defer private.Close()
	s.addr, s.adminAddr = public.Addr().String(), private.Addr().String()
	s.origins = origins(s.cfg.PublicURL, public.Addr().(*net.TCPAddr))

	if err := s.publishFirst(); err != nil {
		return err
	}
	s.direct = len(s.cfg.RateLimits) == 0 && !slices.ContainsFunc(s.fiber.Stack(), func(routes []*fiber.Route) bool {
		return len(routes) > 1 || len(routes[0].Handlers) > ownHandlers
	})
	s.fiber.Use(func(c *fiber.Ctx) error { return s.dispatch(c, visitOf(c)) })
	s.fiber.Handler() // builds Fiber's routes now, since the admin listener's previews use them too
	console, err := s.openAdmin()
	if err != nil {
		return err
	}
	s.fiber.Server().ConnState, console.Server().ConnState = public.Track, private.Track
	if err := s.jobs.Start(context.WithoutCancel(ctx)); err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.fiber.Listener(public) })
	group.Go(func() error { return console.Listener(private) })
	group.Go(func() error { s.compressor.Run(ctx); return nil })
	dataDir, _ := filepath.Abs(s.cfg.DataDir) // for the log only
	s.log.Info("serving", "url", "http://"+s.addr, "admin", "http://"+s.adminAddr, "data", dataDir, "database", s.store.String())
	close(s.ready)

	<-ctx.Done()
	err = s.drain(console)
	// A listener that Fiber had not begun to serve is unknown to its shutdown.
	public.Close()
	private.Close()
	return errors.Join(err, group.Wait())
}

func (s *Site) openAdmin() (*fiber.App, error) {
	token := s.cfg.AdminToken
	if token == "" {
		generated, created, err := admin.OwnerToken(s.cfg.DataDir)
		if err != nil {
			return nil, err
		}
		if token = generated; created {
			// Not through the logger, whose output is often shipped elsewhere.
			fmt.Fprintf(os.Stderr, "Admin token, shown this once: %s\nSign in: %s\n", token, admin.SignInLink(s.adminAddr, token))
		}
	}
	return admin.New(admin.Config{
		Catalog: s.catalog, Store: s.store, Jobs: s.jobs, Token: token, Stats: s.stats, Logger: s.log,
		Log:        s.events,
		CheckFiles: func() error { _, err := s.soundEdition(); return err },
		Preview:    admin.Preview{Render: s.preview, Pages: s.previewPaths, Static: s.previewStatic},
	})
}

func (s *Site) drain(console *fiber.App) error {
	s.draining.Store(true)
	s.log.Info("draining", "delay", s.cfg.DrainDelay)
	time.Sleep(s.cfg.DrainDelay)

	ctx, cancel := context.WithTimeout(context.Background(), s.cfg.ShutdownTimeout)
	defer cancel()
	var group errgroup.Group
	for _, stop := range []func(context.Context) error{s.fiber.ShutdownWithContext, console.ShutdownWithContext, s.jobs.Stop} {
		group.Go(func() error { return stop(ctx) })
	}
	if err := group.Wait(); err != nil {
		return fmt.Errorf("shutdown: %w", err)
	}
	return nil
}

// Ready is closed once Run accepts requests. It stays open if Run fails before that.
func (s *Site) Ready() <-chan struct{} { return s.ready }

// Addr returns the address that the public listener is bound to. Call it after Ready.
func (s *Site) Addr() string { return s.addr }

// AdminAddr returns the address that the admin listener is bound to. Call it after Ready.
func (s *Site) AdminAddr() string { return s.adminAddr }
