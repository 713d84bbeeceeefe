package dev

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/devmode"
)

// Config says what to serve.
type Config struct {
	Dir      string                     // the site's folder
	Addr     string                     // where the site is served, unless a program says otherwise
	Settings func() (app.Config, error) // reads the site's settings anew
	Program  *Program                   // nil for a site with no Go code
	Progress io.Writer                  // gets a line for each reload and problem, and a program's output
	// Listening, if set, is called once the address answers.
	Listening func(addr string)
}

// A runner is the site behind the address.
type runner interface {
	// update brings in what has changed. If that fails, the site that is running stays.
	update(context.Context, change) outcome
	// show puts problems over the open pages.
	show(loaded bool, problems []devmode.Problem)
	// exited is closed if the site has stopped by itself.
	exited() <-chan struct{}
	stop()
}

// An outcome is the result of an update.
type outcome struct {
	devmode.Report
	failure []devmode.Problem // why a program did not build or run
}

func (o *outcome) loaded() bool { return o.Error == "" && o.failure == nil }

// Serve serves the site and follows its files until ctx ends. A site that does not load is not an error.
func Serve(ctx context.Context, config Config) error {
	files, err := newWatcher(config.Dir, config.Program)
	if err != nil {
		return err
	}
	defer files.Close()
	listener, err := net.Listen("tcp", config.Addr)
	if err != nil {
		return err
	}
	front := newFront(listener)
	if config.Addr = front.addr; config.Listening != nil {
		config.Listening(front.addr)
	}
	var site runner = &folderRunner{Config: config, front: front}
	if config.Program != nil {
		site = &programRunner{Config: config, front: front, embeds: files.addEmbedded}
	}
	defer site.stop()

	var editor string
	for changed := settingsChanged | codeChanged; ctx.Err() == nil; {
		began := time.Now()
		result := site.update(ctx, changed)
		took := time.Since(began).Round(time.Millisecond)
		if ctx.Err() != nil {
			break
		}
		// The pages are reloading by now: checking the files does not hold them up.
		problems := config.problemsOf(ctx, &result)
		site.show(result.loaded(), problems[:min(len(problems), maxShown)])
		for _, problem := range problems {
			fmt.Fprintln(config.Progress, problem)
		}
		if !result.loaded() {
			fmt.Fprintf(config.Progress, "%s  not loaded; waiting for a fix\n", began.Format(time.TimeOnly))
		} else {
			fmt.Fprintf(config.Progress, "%s  loaded in %v\n", began.Format(time.TimeOnly), took)
		}
		if result.AdminAddr != "" && result.AdminAddr != editor {
			editor = result.AdminAddr
			fmt.Fprintf(config.Progress, "The editor is at http://%s/\n", editor)
		}
		if changed, err = files.next(ctx, site.exited()); err != nil && !errors.Is(err, ctx.Err()) {
			return err
		}
	}
	return nil
}
