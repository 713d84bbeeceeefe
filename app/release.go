package app

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/eventlog"
	"github.com/weir/weir/internal/release"
)

// liveRelease is a release as this site serves it: with the live edits over its catalogs, and with the
// loaders and lanes of its pages. A request takes it once, and a reload swaps in another.
type liveRelease struct {
	*release.Release
	tables  *i18n.Tables
	pages   []*page   // by the index of their address
	locales []*locale // likewise
	links   linkBudget
	// handlers holds a *handler by name for the views that are no pages, such as error pages and mails.
	handlers sync.Map
	// instances holds a SitemapEntry by *page, for previews.
	instances sync.Map
}

// Reload reads the site folder again, on this server only. If anything in it is broken, the error
// names the file and line, and the site stays as it was. [Site.Run] also reloads on SIGHUP.
func (s *Site) Reload(ctx context.Context) error { return s.catalog.Reload(ctx) }

// reload is the catalog's [i18n.Host.Reload], and so what every kind of reload comes to.
func (s *Site) reload(context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	declared, err := s.declared()
	if err != nil {
		return err
	}
	config := s.folderConfig()
	config.Pages, config.Guarded = declared.pages(), s.guarded
	r, err := release.Load(config, s.release.Load().Release)
	if err == nil {
		err = s.checkViews(r, declared)
	}
	if err == nil {
		s.publish(r, declared)
	}
	return err
}

// folderConfig returns how the site folder is loaded, without the pages of Go code.
func (s *Site) folderConfig() release.Config {
	config := release.Config{
		Files: s.cfg.Files, Settings: s.releaseSettings, Funcs: s.cfg.Funcs, Logger: s.log, Compressor: s.compressor, Dev: s.cfg.Dev,
	}
	if s.store != nil && s.cfg.Source == nil {
		config.Store = s.store
	}
	return config
}

func (s *Site) openRelease() error {
	r, err := release.Load(s.folderConfig(), nil)
	s.release.Store(&liveRelease{Release: r})
	return err
}

// publishFirst adds the pages that have been declared since New.
func (s *Site) publishFirst() error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	declared, err := s.declared()
	s.guarded = s.findFeedGuards()
	r, refused := s.release.Load().Declare(declared.pages(), s.guarded)
	if err := errors.Join(err, refused); err != nil {
		return err
	}
	if err := s.checkViews(r, declared); err != nil {
		return err
	}
	s.publish(r, declared)
	return nil
}

// publish cannot fail, since the catalog's editor moves to the new files with it. The caller holds s.reloading.
func (s *Site) publish(r *release.Release, declared declarations) {
	live := &liveRelease{Release: r, tables: s.catalog.Use(r.Messages)}
	for _, l := range r.Locales {
		live.locales = append(live.locales, &locale{Locale: l, tables: live.tables})
	}
	s.bindPages(live, declared)
	s.release.Store(live)
	if s.phase() != declaring {
		for _, problem := range s.folderWarnings() {
			s.log.Warn("the site folder has a fault", "problem", problem)
		}
	}
}

// folderWarnings returns the faults of the current release that did not stop it.
func (s *Site) folderWarnings() (warnings []string) {
	for _, problem := range s.release.Load().Warnings() {
		warnings = append(warnings, problem.Summary())
	}
	return warnings
}

// follow carries out the purges that another server, or this one, was asked for.
func (s *Site) follow(_ context.Context, batch eventlog.Batch) error {
	for _, event := range batch.Events {
		if event.Kind == i18n.Purged {
			s.purge(event.Tags, event.Paths)
		}
	}
	return nil
}

// reloadOnHangup reloads the site at each SIGHUP, until stop is called.
func (s *Site) reloadOnHangup() (stop func()) {
	hangups, done := make(chan os.Signal, 1), make(chan struct{})
	signal.Notify(hangups, syscall.SIGHUP)
	go func() {
		defer close(done)
		for range hangups {
			if err := s.Reload(context.Background()); err != nil {
				s.log.Error("the site folder was not reloaded", "error", err)
			} else {
				s.log.Info("the site folder was reloaded")
			}
		}
	}()
	return func() {
		signal.Stop(hangups)
		close(hangups)
		<-done
	}
}

func init() {
	release.ConfigOf = func(config any) (release.Config, error) {
		cfg, err := config.(Config).Resolve()
		if err != nil {
			return release.Config{}, err
		}
		// Lanes and rate limits check their settings as they are made. Without Redis, that has no effect.
		cfg.Logger, cfg.FleetCaps = slog.New(slog.DiscardHandler), nil
		s := &Site{cfg: cfg, log: cfg.Logger}
		errs := []error{s.openLimits(), s.Close()}
		for name, queue := range cfg.Queues {
			errs = append(errs, queue.Validate(name))
		}
		return s.folderConfig(), errors.Join(errs...)
	}
}
