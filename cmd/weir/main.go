// Weir serves a folder of views and translations as a website, and has the
// tools to build and run one. See "weir --help".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9/logging"
)

// commands is the command line. Each command is a struct with a Run method, in the file of its name.
type commands struct {
	New   newCmd   `cmd:"" group:"Build" help:"Write a working site into a new folder."`
	Dev   devCmd   `cmd:"" group:"Build" help:"Serve a site, and reload the browser when a file is saved."`
	Check checkCmd `cmd:"" group:"Build" help:"Find faults in a site's messages and views."`

	Translate translateCmd `cmd:"" group:"Translate" help:"Format messages: JSON lines in, JSON lines out."`
	Export    exportCmd    `cmd:"" group:"Translate" help:"Write a locale's messages, edits included, to a file."`
	Import    importCmd    `cmd:"" group:"Translate" help:"Save a file's messages as live edits, all or none."`

	Serve    serveCmd    `cmd:"" group:"Operate" help:"Serve a site, or the demo."`
	Capacity capacityCmd `cmd:"" group:"Operate" help:"Measure the highest request rate that a site can safely serve."`
	Token    tokenCmd    `cmd:"" group:"Operate" help:"Create, list and revoke admin tokens."`
	Sessions sessionsCmd `cmd:"" group:"Operate" help:"Rotate the key of visitors' sessions."`
	Jobs     jobsCmd     `cmd:"" group:"Operate" help:"List job queues and dead letters; retry or drop them."`
	Backup   backupCmd   `cmd:"" group:"Operate" help:"Write the site's database to a file."`
	Restore  restoreCmd  `cmd:"" group:"Operate" help:"Fill the site's database from a backup."`

	Completion completionCmd `cmd:"" help:"Print a script that completes commands in bash, zsh or fish."`
	Complete   completeCmd   `cmd:"" hidden:""`
	Version    versionCmd    `cmd:"" help:"Print the version."`
}

// newCommands gives each command the flags of the settings that bear on it.
func newCommands() *commands {
	var c commands
	c.Serve.offerAll()
	c.Dev.offerAll()
	c.Check.offer("default-locale", "format")
	for _, site := range []*siteData{&c.Export.siteData, &c.Import.siteData} {
		site.offer("data-dir", "database", "redis", "default-locale", "format")
	}
	for _, site := range []*siteData{&c.Token.siteData, &c.Sessions.siteData, &c.Jobs.siteData, &c.Backup.siteData, &c.Restore.siteData} {
		site.offer("data-dir", "database")
	}
	return &c
}

// console is a command's standard streams: results go to out, progress and logs to err.
type console struct {
	in       io.Reader
	out, err io.Writer
}

const (
	exitFailed = 1
	exitUsage  = 2
)

// errReported fails a command that has already said why.
var errReported = errors.New("reported")

func main() {
	logging.Disable() // go-redis would print every failed dial; the cache logs an outage once
	followContainerMemory()
	limitHeadroom()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one then kills the process.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, &console{os.Stdin, os.Stdout, os.Stderr}, os.Args[1:]))
}

// run runs a command line and returns its exit code.
func run(ctx context.Context, con *console, args []string) int {
	helped := false
	parser := kong.Must(newCommands(),
		kong.Name("weir"),
		kong.Description("Weir serves translated, server-rendered pages, and keeps serving them under a flood."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true, WrapUpperBound: 110}),
		kong.Groups{settingsGroup: "Settings:\nEach is also a variable (--data-dir is WEIR_DATA_DIR) and a key of weir.yaml. A flag beats a variable, which beats the file."},
		kong.Writers(con.out, con.err),
		kong.Exit(func(int) { helped = true }),
		kong.BindTo(ctx, (*context.Context)(nil)),
		kong.Bind(con),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if helped {
		return 0
	}
	if err != nil {
		fmt.Fprintf(con.err, "weir: %v\nRun \"weir --help\" for usage.\n", err)
		return exitUsage
	}
	if err := command.Run(); err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintf(con.err, "weir: %v\n", err)
		}
		return exitFailed
	}
	return 0
}
