package app

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/admin"
	"github.com/weir/weir/internal/web"
)

const (
	// off, as Config.AdminAddr, leaves out the admin listener.
	off                 = "off"
	maxAdminConnections = 100
)

// Run is [Site.Start], a listener at Config.Addr and, once ctx ends, [Site.Shutdown]. It returns nil
// after a clean shutdown.
func (s *Site) Run(ctx context.Context) error {
	if err := s.openCertificates(); err != nil {
		return errors.Join(err, s.Close())
	}
	public, err := s.listen()
	if err != nil {
		return errors.Join(fmt.Errorf("addr: %w", err), s.Close())
	}
	defer public.Close()
	plain, err := s.listenForRedirects()
	if err != nil {
		return errors.Join(err, s.Close())
	} else if plain != nil {
		defer plain.Close()
	}
	defer s.reloadOnHangup()()
	s.addr = public.Addr().String()
	s.origins = origins(s.cfg.PublicURL, scheme(s.certificates != nil), public.Addr().(*net.TCPAddr))
	if err := s.start(ctx, func() { s.servePublic(public, plain) }); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
	case <-s.running.ctx.Done():
	}
	return s.Shutdown(context.WithoutCancel(ctx))
}

// servePublic serves the site on public, and redirects to it from plain unless that is nil.
func (s *Site) servePublic(public, plain *web.Listener) {
	if s.certificates == nil {
		s.serveOn(s.fiber, public, public)
		return
	}
	if plain != nil {
		s.serveHTTP(s.redirectServer(plain), plain)
	}
	s.serveSecurely(s.fiber, public, web.ProtoHTTP2, web.ProtoHTTP1)
}

// serveOn serves a Fiber app until Shutdown, on a listener that is sockets itself or wraps it.
func (s *Site) serveOn(app *fiber.App, sockets *web.Listener, listener net.Listener) {
	app.Server().ConnState = sockets.Track
	s.running.tasks.Go(func() error { return app.Listener(listener) })
	s.running.drains = append(s.running.drains, func(ctx context.Context) error {
		defer listener.Close() // Fiber knows nothing of a listener that it has not begun to serve
		return app.ShutdownWithContext(ctx)
	})
}

// startAdmin opens the admin listener, unless it is off.
func (s *Site) startAdmin() error {
	if s.cfg.AdminAddr == off {
		return nil
	}
	private, err := web.Listen(s.cfg.AdminAddr, maxAdminConnections)
	if err != nil {
		return fmt.Errorf("admin-addr: %w", err)
	}
	secure := s.adminSpeaksTLS(private)
	s.adminAddr, s.adminScheme = private.Addr().String(), scheme(secure)
	console, err := s.openAdmin()
	if err == nil && secure {
		err = s.openCertificates()
	}
	if err != nil {
		return errors.Join(err, private.Close())
	}
	if secure {
		s.serveSecurely(console, private, web.ProtoHTTP1)
	} else {
		s.serveOn(console, private, private)
	}
	return nil
}

func (s *Site) openAdmin() (*fiber.App, error) {
	token := s.cfg.AdminToken
	if token == "" {
		generated, created, err := admin.OwnerToken(s.cfg.DataDir)
		if err != nil {
			return nil, err
		}
		if token = generated; created {
			admin.AnnounceToken(os.Stderr, s.cfg.DataDir, s.AdminURL(), token)
		}
	}
	return admin.New(admin.Config{
		Catalog: s.catalog, Store: s.store, Jobs: s.jobs, Token: token, Stats: s.stats, Logger: s.log,
		Log: s.events, Warnings: s.folderWarnings, Machine: s.cfg.machine(),
		Preview: admin.Preview{Render: s.preview, Pages: s.previewPaths, Static: s.previewStatic},
	})
}

// Addr returns the address that Run's public listener is bound to. Call it after [Site.Ready].
func (s *Site) Addr() string { return s.addr }

// AdminAddr returns the address that the admin listener is bound to, or "" if it is off. Call it after [Site.Ready].
func (s *Site) AdminAddr() string { return s.adminAddr }

// AdminURL is [Site.AdminAddr] after http:// or https://, or "" if the admin listener is off.
func (s *Site) AdminURL() string { return s.adminScheme + s.adminAddr }
