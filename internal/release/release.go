package release

import (
	"cmp"
	"fmt"
	"html/template"
	"io/fs"
	"log/slog"
	"sync"
	"sync/atomic"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/release/content"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/static"
	"github.com/weir/weir/render/view"
	"github.com/weir/weir/views"
)

// SettingsFile is the name of the settings in a site folder.
const SettingsFile = "weir.yaml"

// Config says what to load. Files and Settings are required.
type Config struct {
	Files fs.FS
	// Settings is called for each reading of the folder, since some settings come from a file in it.
	Settings func() (Settings, error)
	Funcs    template.FuncMap
	// Pages are those that Go code declares.
	Pages []Declaration
	// Guarded, if set, keeps Markdown pages out of feeds: see [content.Config].
	Guarded func(page, feed string) bool
	// Store, if set, has the languages that were added or unpublished in the editor.
	Store  i18n.Store
	Logger *slog.Logger
	// Compressor compresses static files in the background, once they have been asked for.
	Compressor *encoded.Compressor
	// Dev offers a pseudo-locale, and takes it that whatever has changed in the folder was meant.
	Dev bool
}

// Settings are those that shape a release.
type Settings struct {
	address.Settings
	DefaultLocale, Format string
	MarkdownHTML          bool
}

// ConfigOf returns what a site would load its folder with, after it has checked the rest of its
// settings too. It takes an app.Config: package app sets it, for the commands that run no site.
var ConfigOf func(site any) (Config, error)

// A Release is a site folder as it was at one time.
type Release struct {
	Number   uint64 // unique within the process
	Settings Settings
	Messages *i18n.Files
	Views    *view.Set
	Static   *static.Folder
	Data     map[string]any // the dots of the folder's pages, by the name of their view
	Shared   map[string]any // data/shared/NAME.json, by NAME
	routes

	config    Config
	warnings  func() []Problem
	parts     listing
	dataFiles map[string]dataFile
	markdown  *content.Files
}

var (
	numbers atomic.Uint64
	// What the parts would log, [Release.Warnings] returns.
	quiet = slog.New(slog.DiscardHandler)
)

// maxReadings is how often Load reads a folder that changes meanwhile.
const maxReadings = 3

// Load reads and checks a site folder. previous is the release that is being served, or nil.
//
// An error is an [*Error]. The release is then only for reporting: the parts that failed are nil.
func Load(config Config, previous *Release) (*Release, error) {
	parts, err := list(config.Files)
	for reading := 1; err == nil; reading++ {
		r := &Release{Number: numbers.Add(1), config: config, parts: parts}
		r.warnings = sync.OnceValue(r.findWarnings)
		problems := r.read(cmp.Or(previous, &Release{}))
		if parts, err = list(config.Files); err != nil {
			break
		}
		// A deploy during the reading could have given it old catalogs and new views.
		changed := r.parts.changedIn(parts)
		if changed != "" && reading < maxReadings {
			continue
		}
		if changed != "" && changed != staticFolder { // uploads may arrive there all the time
			problems = []Problem{{Severity: severityError, Code: "changing", File: changed, Text: "keeps changing; reload when the deploy has finished"}}
		}
		return r, refusal(problems)
	}
	return &Release{config: config}, refusal([]Problem{{Severity: severityError, Code: "broken-site", Text: fmt.Sprint("cannot open the site folder: ", err)}})
}

// read goes on after a fault as far as it can, so that one answer names them all.
func (r *Release) read(previous *Release) (problems []Problem) {
	if problems = r.lostParts(previous); problems != nil {
		return problems
	}
	note := func(folder, code string, err error) bool {
		problems = append(problems, problemsOf(folder, code, err)...)
		return err == nil
	}
	var err error
	if r.Settings, err = r.config.Settings(); !note("", "broken-settings", err) {
		return problems
	}
	r.Messages, err = i18n.ReadFiles(r.CatalogConfig(), previous.Messages)
	if note(localesFolder, "broken-file", err) {
		problems = append(problems, r.lostMessages(previous)...)
	}
	r.Static, err = static.Load(static.Config{Files: subfolder(r.config.Files, staticFolder), Compressor: r.config.Compressor, Previous: previous.Static})
	note(staticFolder, "broken-file", err)
	r.Views, err = view.Load(view.Config{
		Files: subfolder(r.config.Files, viewsFolder), Builtin: subfolder(views.Errors, viewsFolder),
		Funcs: r.config.Funcs, Site: &r.routes, Previous: previous.Views, Logger: quiet,
	})
	note(viewsFolder, "broken-view", err)
	note("", "broken-file", r.readData(previous))
	r.markdown, err = content.Load(r.config.Files, previous.markdown)
	note("", "broken-file", err)
	if r.Messages != nil && r.Static != nil && r.Views != nil {
		problems = append(problems, r.route(r.config.Pages)...)
		problems = append(problems, r.lostAssets(previous)...)
	}
	return problems
}

// CatalogConfig returns what the release's catalog files are read with.
func (r *Release) CatalogConfig() i18n.Config {
	return i18n.Config{
		Files: subfolder(r.config.Files, localesFolder), Builtin: subfolder(views.Errors, localesFolder),
		Default: r.Settings.DefaultLocale, Format: r.Settings.Format, Store: r.config.Store, Logger: r.config.Logger,
	}
}

// subfolder is fs.Sub for a name that is known to be valid.
func subfolder(files fs.FS, name string) fs.FS {
	sub, err := fs.Sub(files, name)
	if err != nil {
		panic(err)
	}
	return sub
}
