package devmode

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"

	"github.com/weir/weir/i18n"
)

// The variables with which "weir dev" starts a program.
const (
	SocketVariable = "WEIR_DEV_SOCKET"
	// FolderVariable names the site's folder, which is read in place of a copy that the program embeds.
	FolderVariable = "WEIR_DEV_FOLDER"
)

// Site is what "weir dev" needs of a running site.
type Site interface {
	Reload(context.Context) error
	Catalog() *i18n.Catalog
	Addr() string
	AdminAddr() string
}

// A Report is what only the running site knows.
type Report struct {
	// Borrow, if set, is all that the report says: the program waits for [Lend] to send a listener at that address.
	Borrow string

	Error           string // why the files did not load
	Warnings        []Problem
	Addr, AdminAddr string
	Funcs           []string // the view functions of its Go code
}

// Reload reads the site's files again and, if they load, has open pages reload.
func Reload(ctx context.Context, site Site, browsers *Browsers) Report {
	err := site.Reload(ctx)
	if err == nil {
		browsers.Refresh()
	}
	report := Inspect(ctx, site)
	if err != nil {
		report.Error = err.Error()
	}
	return report
}

// Inspect reports on a site as it is. Its warnings name the messages whose saved text a live edit hides.
func Inspect(ctx context.Context, site Site) Report {
	report := Report{Addr: site.Addr(), AdminAddr: site.AdminAddr()}
	hidden, _ := site.Catalog().List(ctx, i18n.Query{Status: i18n.Conflict}) // the site logs a failing database
	for _, entry := range hidden.Entries {
		report.Warnings = append(report.Warnings, Problem{Severity: "warning", Code: "hidden-by-edit", File: "locales", Text: fmt.Sprintf(
			"%q in %s: a live edit hides the file's new text, so pages show %q. Revert the edit in the editor to see %q.", entry.Key, entry.Locale, entry.Text, entry.File)})
	}
	return report
}

// A Command is what "weir dev" sends to a program. One that has no State asks for a reload and its Report.
type Command struct{ State *State }

// Follow sends a first Report to "weir dev", and then carries out its commands until the connection ends.
func Follow(ctx context.Context, conn io.ReadWriter, site Site, browsers *Browsers, funcs []string) {
	commands, reports := json.NewDecoder(conn), json.NewEncoder(conn)
	send := func(report Report) error {
		report.Funcs = funcs
		return reports.Encode(report)
	}
	for err := send(Inspect(ctx, site)); err == nil; {
		var command Command
		switch err = commands.Decode(&command); {
		case err != nil:
		case command.State != nil:
			browsers.Show(command.State.Loaded, command.State.Problems)
		default:
			err = send(Reload(ctx, site, browsers))
		}
	}
}

// Quiet returns a logger without the site's warnings about its files, which "weir dev" prints in the form of "weir check".
func Quiet(log *slog.Logger) *slog.Logger { return slog.New(withoutProblems{log.Handler()}) }

type withoutProblems struct{ slog.Handler }

func (h withoutProblems) Handle(ctx context.Context, record slog.Record) error {
	for attr := range record.Attrs {
		if attr.Key == "problem" {
			return nil
		}
	}
	return h.Handler.Handle(ctx, record)
}
