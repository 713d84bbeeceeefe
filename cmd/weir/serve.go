package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/url"
	"strings"

	"github.com/weir/weir/app"
	"github.com/weir/weir/examples/demo"
)

type serveCmd struct {
	Dir string `arg:"" optional:"" help:"The site's folder. Default: the current one if it holds a site, else the built-in demo."`
	settings
}

func (*serveCmd) Help() string {
	var secrets []string
	for _, setting := range app.Settings() {
		if setting.Secret {
			secrets = append(secrets, setting.Variable())
		}
	}
	return "An interrupt or SIGTERM lets the requests in progress finish; a second one stops at once.\n\n" +
		"Secrets have variables but no flags: " + strings.Join(secrets, ", ") + "."
}

func (c *serveCmd) Run(ctx context.Context, con *console) error {
	source, err := folderOrDemo(c.Dir)
	if err != nil {
		return err
	}
	config, err := c.resolve(source, con.logger(slog.LevelInfo))
	if err != nil {
		return err
	}
	if source.dir == "" {
		if err := markDemo(config.DataDir); err != nil {
			return fmt.Errorf("the data folder must be writable: %w", err)
		}
	}
	site, err := app.New(config)
	if err != nil {
		return err
	}
	if source.dir == "" {
		demo.Register(site)
	}
	stopped := make(chan error, 1)
	go func() { stopped <- site.Run(ctx) }()
	select {
	case err := <-stopped:
		return err
	case <-site.Ready():
	}
	home := "http://" + site.Addr() + basePath(config)
	if config.ACME {
		home = strings.TrimSuffix(config.PublicURL, "/")
	} else if config.TLSCert != "" {
		home = "https://" + site.Addr() + basePath(config)
	}
	admin := "off"
	if site.AdminURL() != "" {
		admin = site.AdminURL() + "/"
	}
	fmt.Fprintf(con.out, "\nWeir is serving %s\n\n  Site     %s/\n  Admin    %s\n  Locales  %s\n\n",
		cmp.Or(source.dir, `the demo ("weir new DIR" starts your own site)`), home, admin, strings.Join(site.Catalog().Locales(), ", "))
	return <-stopped
}

// basePath returns the path of public-url, without a final slash. The site reports one that does not parse.
func basePath(config app.Config) string {
	public, err := url.Parse(config.PublicURL)
	if err != nil {
		return ""
	}
	return strings.TrimSuffix(public.EscapedPath(), "/")
}
