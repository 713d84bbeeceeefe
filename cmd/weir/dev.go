package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"

	"github.com/weir/weir/app"
	"github.com/weir/weir/cmd/weir/internal/dev"
	"github.com/weir/weir/views"
)

type devCmd struct {
	Dir string `arg:"" optional:"" default:"." help:"The site's folder."`
	settings
}

func (*devCmd) Help() string {
	return "Errors show in the browser with their file and line, over the last site that loaded. " +
		"The pseudo-locale at /en-XA/ shows which text is not translated and which layouts break when text grows."
}

func (c *devCmd) Run(ctx context.Context, con *console) error {
	source, err := openFolder(c.Dir)
	if err != nil {
		return err
	}
	log := con.logger(slog.LevelWarn)
	config, err := c.resolve(source, log)
	if err != nil {
		// A broken weir.yaml is shown in the browser, so find the address without it.
		if config, err = c.resolve(folder{files: views.Errors}, log); err != nil {
			return err
		}
	}
	listener, err := net.Listen("tcp", config.Addr)
	if err != nil {
		return err
	}
	fmt.Fprintf(con.out, "\nWeir is watching %s\n\n  Site           http://%[2]s/\n  Pseudo-locale  http://%[2]s/en-XA/\n\n", c.Dir, listener.Addr())
	return dev.Serve(ctx, listener, dev.Config{
		Dir:      c.Dir,
		Settings: func() (app.Config, error) { return c.resolve(source, log) },
		Progress: con.err,
	})
}
