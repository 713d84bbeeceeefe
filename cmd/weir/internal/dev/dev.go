package dev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weir/weir/app"
	"github.com/weir/weir/cmd/weir/internal/check"
)

// Config says what to serve.
type Config struct {
	Dir      string                     // the site's folder
	Settings func() (app.Config, error) // reads the site's settings anew
	Progress io.Writer                  // gets a line for each reload and error
}

// Serve serves the site on listener, and follows its files, until ctx ends. A site that does not load is not an error.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	defer listener.Close()
	files, err := newWatcher(config.Dir)
	if err != nil {
		return err
	}
	defer files.Close()

	l := &loader{Config: config, front: newFront(), origin: "http://" + listener.Addr().String()}
	defer l.front.close()
	defer l.stop()
	l.load(ctx, true)

	server := &http.Server{Handler: l.front, ReadHeaderTimeout: 10 * time.Second}
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return server.Serve(listener) })
	group.Go(func() error {
		defer server.Close()
		return files.follow(running, func(settingsChanged bool) { l.load(running, settingsChanged) })
	})
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// A loader keeps the running site in step with its files.
type loader struct {
	Config
	front  *front
	origin string

	site     *app.Site // nil until one loads
	stopSite func()
	restart  bool // the running site's settings are not those of the files
}

// load brings in the files as they are now. If they are broken the old site stays.
func (l *loader) load(ctx context.Context, settingsChanged bool) {
	began := time.Now()
	l.restart = l.restart || settingsChanged
	config, err := l.Settings()
	var problems []check.Problem
	if err == nil {
		problems = slices.DeleteFunc(check.Files(ctx, config).Problems, func(p check.Problem) bool { return p.Severity != check.Error })
		if l.restart {
			err = l.start(ctx, config)
		} else {
			err = l.site.Reload(ctx)
		}
	}
	if err != nil && !slices.ContainsFunc(problems, func(p check.Problem) bool { return strings.Contains(err.Error(), p.Text) }) {
		problems = append(check.ProblemsOf(err), problems...)
	}
	var addr string
	if l.site != nil {
		addr = l.site.Addr()
	}
	l.front.publish(addr, err == nil, annotate(l.Dir, problems))
	for _, problem := range problems {
		fmt.Fprintln(l.Progress, problem)
	}
	if err != nil {
		fmt.Fprintf(l.Progress, "%s  not loaded; waiting for a fix\n", began.Format(time.TimeOnly))
	} else {
		fmt.Fprintf(l.Progress, "%s  loaded in %v\n", began.Format(time.TimeOnly), time.Since(began).Round(time.Millisecond))
	}
}

// start replaces the running site with a new one, since settings are read only when a site is made.
func (l *loader) start(ctx context.Context, config app.Config) error {
	config.Dev, config.DrainDelay = true, time.Millisecond
	config.Logger = slog.New(withoutProblems{config.Logger.Handler()})
	err := config.Set("addr", "127.0.0.1:0")
	if config.PublicURL == "" {
		err = errors.Join(err, config.Set("public-url", l.origin))
	}
	if err != nil {
		return err
	}
	site, err := app.New(config)
	if err != nil {
		return err
	}
	// A reload checks the routes, which must be known to be sound before the old site goes.
	if err := site.Reload(ctx); err != nil {
		return errors.Join(err, site.Close())
	}
	l.stop() // the two would want the same admin address
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan error, 1)
	go func() { stopped <- site.Run(ctx) }()
	select {
	case err := <-stopped:
		defer cancel()
		return cmp.Or(err, ctx.Err())
	case <-site.Ready():
	}
	fmt.Fprintf(l.Progress, "The editor is at http://%s/\n", site.AdminAddr())
	l.site, l.restart = site, false
	l.stopSite = func() {
		cancel()
		if err := <-stopped; err != nil {
			fmt.Fprintln(l.Progress, err)
		}
	}
	return nil
}

func (l *loader) stop() {
	if l.site != nil {
		l.stopSite()
		l.site = nil
	}
}
