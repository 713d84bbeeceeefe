package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"reflect"

	"github.com/weir/weir/app"
	"github.com/weir/weir/cmd/weir/internal/dev"
	"github.com/weir/weir/views"
)

type devCmd struct {
	Dir  string   `arg:"" optional:"" default:"." help:"The site's folder, or that of its Go project."`
	Main string   `placeholder:"PACKAGE" help:"The Go project's main package. Default: DIR itself, or the only one in DIR/cmd."`
	Site string   `placeholder:"FOLDER" help:"The Go project's site folder. Default: DIR itself, or DIR/site."`
	Arg  []string `sep:"none" placeholder:"TEXT" help:"An argument for the Go program. Repeat it for more."`
	settings
}

func (*devCmd) Help() string {
	return "In a Go project it builds and runs the program, and does so again when Go code is saved. " +
		"Errors show in the browser with their file and line, over the last site that loaded. " +
		"The pseudo-locale at /en-XA/ shows which text is not translated and which layouts break when text grows."
}

// devSettings beat weir.yaml in development, though not a flag or a variable. A restart should be
// quick, and a rate limit would refuse the reloads.
var devSettings = map[string]string{"drain-delay": "1ms", "shutdown-timeout": "2s", "rate-limits": "[]"}

func (c *devCmd) Run(ctx context.Context, con *console) error {
	source, err := openFolder(cmp.Or(c.Site, projectSite(c.Dir), c.Dir))
	if err != nil {
		return err
	}
	var variables []string
	for _, setting := range app.Settings() {
		flag, offered := c.flags[setting.Name]
		if value, ok := devSettings[setting.Name]; ok && flag.IsNil() && os.Getenv(setting.Variable()) == "" {
			flag.Set(reflect.ValueOf(&value))
		}
		if offered && !flag.IsNil() {
			variables = append(variables, fmt.Sprint(setting.Variable(), "=", flag.Elem()))
		}
	}
	log := con.logger(slog.LevelWarn)
	settings, err := c.resolve(source, log)
	if err != nil {
		// A broken weir.yaml is shown in the browser, so find the address without it.
		if settings, err = c.resolve(folder{files: views.Errors}, log); err != nil {
			return err
		}
	}
	config := dev.Config{
		Dir: source.dir, Addr: settings.Addr, Progress: con.err,
		Settings: func() (app.Config, error) { return c.resolve(source, log) },
		Listening: func(addr string) {
			fmt.Fprintf(con.out, "\nWeir is watching %s\n\n  Site           http://%[2]s/\n  Pseudo-locale  http://%[2]s/en-XA/\n\n", c.Dir, addr+basePath(settings))
		},
	}
	if c.Main == "" {
		if c.Main, err = dev.FindMain(c.Dir); err != nil {
			return err
		}
	}
	if c.Main != "" {
		config.Program = &dev.Program{Dir: c.Dir, Package: c.Main, Args: c.Arg, Env: variables}
	}
	return dev.Serve(ctx, config)
}
