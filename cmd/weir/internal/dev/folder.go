package dev

import (
	"context"
	"errors"
	"fmt"
	"net/url"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/devmode"
)

// A folderRunner serves a site that has no Go code, in this process.
type folderRunner struct {
	Config
	front *front

	site    *app.Site // nil until one loads
	restart bool      // the running site's settings are not those of the files
}

func (r *folderRunner) update(ctx context.Context, changed change) outcome {
	if r.restart = r.restart || changed&settingsChanged != 0; !r.restart {
		return outcome{Report: devmode.Reload(ctx, r.site, r.front.browsers)}
	}
	if err := r.start(ctx); err != nil {
		return outcome{Report: devmode.Report{Error: err.Error()}}
	}
	r.restart = false
	r.front.browsers.Refresh()
	return outcome{Report: devmode.Inspect(ctx, r.site)}
}

// start replaces the running site with a new one, since most settings are read only when a site is made.
func (r *folderRunner) start(ctx context.Context) error {
	config, err := r.Settings()
	if err == nil && config.PublicURL == "" {
		err = config.Set("public-url", "http://"+r.Addr)
	}
	if err != nil {
		return err
	}
	public, err := url.Parse(config.PublicURL)
	if err != nil {
		return err
	}
	config.Dev, config.Logger = true, devmode.Quiet(config.Logger)
	site, err := app.New(config)
	if err != nil {
		return err
	}
	// A reload checks the routes, which must be known to be sound before the old site goes.
	if err := site.Reload(ctx); err != nil {
		return errors.Join(err, site.Close())
	}
	r.stopSite() // the two would want the same admin address
	server := site.Fiber().Server()
	server.Handler = r.front.browsers.Wrap(public.Path, server.Handler)
	if err := site.Start(ctx); err != nil {
		return err
	}
	handler := site.Handler()
	r.site = site
	r.front.site.Store(&handler)
	return nil
}

func (r *folderRunner) show(loaded bool, problems []devmode.Problem) {
	r.front.browsers.Show(loaded, problems)
}

func (r *folderRunner) exited() <-chan struct{} { return nil }

func (r *folderRunner) stop() {
	r.front.close()
	r.stopSite()
}

func (r *folderRunner) stopSite() {
	if r.site == nil {
		return
	}
	r.front.site.Store(nil)
	if err := r.site.Shutdown(context.Background()); err != nil {
		fmt.Fprintln(r.Progress, err)
	}
	r.site = nil
}
