package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"

	"github.com/weir/weir/cmd/weir/internal/capacity"
)

type capacityCmd struct {
	Source string `arg:"" name:"url" help:"The URL of a page or a sitemap, or a file: a sitemap, or one URL a line."`

	JSON   bool   `help:"Print the result as JSON."`
	Report string `placeholder:"FILE" help:"Also write an HTML report with plots."`
	Admin  string `placeholder:"ADDR" help:"The site's admin listener, to learn whether it was working or waiting. The token comes from WEIR_ADMIN_TOKEN."`

	P95       time.Duration `name:"p95" placeholder:"200ms" help:"The latency that 95% of pages must be under."`
	MaxFailed float64       `placeholder:"1" help:"The percentage of requests that failures must be under."`
	StartRate int           `placeholder:"10" help:"The first rate tried, in pages a second."`
	MaxRate   int           `placeholder:"50000" help:"The highest rate tried."`
	Step      time.Duration `placeholder:"3s" help:"How long a rate must hold."`
	MaxTime   time.Duration `placeholder:"2m" help:"When to stop, with what is known by then."`

	AllowHost []string `placeholder:"HOST" help:"Confirm that you may overload this host. Without it, only loopback is contacted."`
	Origin    string   `placeholder:"URL" help:"Send the pages of a list or sitemap to this server instead."`
	Header    []string `short:"H" sep:"none" placeholder:"'NAME: VALUE'" help:"Add a request header."`
}

func (c *capacityCmd) Help() string {
	return "Raises the request rate until the site misses the target, then narrows in on the highest rate that holds. " +
		"This overloads the site on purpose, for a few seconds at a time."
}

func (c *capacityCmd) Run(ctx context.Context, con *console) error {
	header, err := c.header()
	if err != nil {
		return err
	}
	// Better to learn of a mistyped folder now than after the measurement.
	if _, err := os.Stat(filepath.Dir(c.Report)); err != nil {
		return fmt.Errorf("report: %w", err)
	}
	result, err := capacity.Measure(ctx, capacity.Config{
		Source: c.Source, Origin: c.Origin, AllowHosts: c.AllowHost, Header: header,
		P95: c.P95, MaxFailed: c.MaxFailed, StartRate: c.StartRate, MaxRate: c.MaxRate, Step: c.Step, MaxTime: c.MaxTime,
		Admin: c.Admin, AdminToken: os.Getenv("WEIR_ADMIN_TOKEN"),
		Progress: func(t capacity.Trial) { fmt.Fprintln(con.err, t) },
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(con.err)
	if err := errors.Join(c.print(con, result), c.writeReport(con, result)); err != nil {
		return err
	}
	if result.MaxSafeRate == 0 || ctx.Err() != nil {
		return errReported
	}
	return nil
}

func (c *capacityCmd) header() (http.Header, error) {
	header := http.Header{}
	for _, line := range c.Header {
		name, value, ok := strings.Cut(line, ":")
		if !ok || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, errors.New("a header must look like 'Name: value'")
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}

func (c *capacityCmd) print(con *console, result *capacity.Result) error {
	if c.JSON {
		return con.printJSON(result)
	}
	_, err := fmt.Fprintln(con.out, result)
	return err
}

func (c *capacityCmd) writeReport(con *console, result *capacity.Result) error {
	if c.Report == "" {
		return nil
	}
	return con.save(c.Report, 0o644, result.WriteHTML)
}
