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
)

// commands is the command line. Each command is a struct with a Run method, in the file of its name.
type commands struct {
	Capacity capacityCmd `cmd:"" group:"Operate" help:"Measure the highest request rate that a site can safely serve."`
	Version  versionCmd  `cmd:"" help:"Print the version."`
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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one then kills the process.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, &console{os.Stdin, os.Stdout, os.Stderr}, os.Args[1:]))
}

// run runs a command line and returns its exit code.
func run(ctx context.Context, con *console, args []string) int {
	helped := false
	parser := kong.Must(&commands{},
		kong.Name("weir"),
		kong.Description("Weir serves translated, server-rendered pages, and keeps serving them under a flood."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, NoExpandSubcommands: true, FlagsLast: true, WrapUpperBound: 110}),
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
