package release

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/release/content"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/render/view"
)

// Warnings returns the faults that did not stop the release, and that are cheap enough to find at
// every reload. Those of the catalogs are left to [i18n.Files.Problems].
func (r *Release) Warnings() []Problem {
	if r.warnings == nil {
		return nil // the folder could not be opened
	}
	return Sorted(slices.Clone(r.warnings()))
}

func (r *Release) findWarnings() []Problem {
	problems := slices.Clone(r.routeWarnings)
	if r.Static != nil {
		for _, name := range r.Static.Skipped {
			problems = append(problems, Problem{
				Severity: severityWarning, Code: "ignored", File: path.Join(staticFolder, name), Text: "not served: it is a link or a special file",
			})
		}
	}
	if r.Views == nil {
		return problems
	}
	for _, v := range r.Views.Views() {
		if why := v.Info().Slow; why != "" {
			slow := problemsOf(viewsFolder, "slow-view", errors.New(why))[0]
			slow.Severity, slow.Text = severityWarning, fmt.Sprintf("%s is on the slow path: %s", v.Name(), slow.Text)
			problems = append(problems, slow)
		}
	}
	if r.Map == nil {
		return problems
	}
	broken := r.brokenSources()
	for _, p := range r.Views.Check(r.Messages.Table(r.Messages.Default())) {
		if p.Key == "" {
			problems = append(problems, viewProblem(severityError, "view-asset", p))
		} else if !broken[r.Messages.Catalogs().ListedKey("", p.Key)] {
			problems = append(problems, viewProblem(severityError, "view-message", p))
		}
	}
	return problems
}

func viewProblem(severity message.Severity, code string, p view.Problem) Problem {
	return Problem{Severity: severity, Code: code, File: path.Join(viewsFolder, p.File), Line: p.Line, Key: p.Key, Text: p.Text}
}

// brokenSources returns the keys of the default locale that do not parse. That is their one problem.
func (r *Release) brokenSources() map[string]bool {
	broken := map[string]bool{}
	for _, p := range r.Messages.Problems() {
		if !p.Warning && p.Locale == r.Messages.Default() {
			broken[p.Key] = true
		}
	}
	return broken
}

// Program is what a check knows of the Go code that serves a folder. The zero value is for a folder alone.
type Program struct {
	// Loads reports whether a loader may give a folder's page its dot.
	Loads func(*Page) bool
	// Serves reports whether a route of the program may answer a path, as [address.Map.Leads] does for pages.
	Serves func(path string, partial bool) bool
	// Shares reports whether the program may supply the shared data of that name.
	Shares func(name string) bool
}

// Check returns the Warnings and all else that can be found wrong with the release: in each
// translation, in the views' links, and by rendering the folder's pages. It takes a release that
// failed to load too, and leaves out the checks of the parts that are missing.
func (r *Release) Check(program Program) []Problem {
	problems := r.Warnings()
	if r.Messages != nil {
		problems = append(problems, r.checkMessages()...)
	}
	if r.Map != nil {
		problems = slices.Concat(problems, r.checkLinks(program), r.MissingShared(program.Shares))
		problems = r.checkContent(r.checkPages(program, problems))
	}
	return Sorted(problems)
}

// checkLinks reports the calls of url that lead nowhere. With a program that is only a warning,
// since its routes may be beyond what is known of it.
func (r *Release) checkLinks(program Program) (problems []Problem) {
	severity := severityError
	if program.Serves != nil {
		severity = severityWarning
	}
	seen := map[view.PathUse]bool{}
	for _, v := range r.Views.Views() {
		for _, use := range v.Info().Paths {
			if !seen[use] && !r.Leads(use.Path, use.Partial) && (program.Serves == nil || !program.Serves(use.Path, use.Partial)) {
				text := fmt.Sprintf("url %q leads to no page", use.Path)
				if use.Partial {
					text = fmt.Sprintf("no page's path starts with %q", use.Path)
				} else if r.Static.Find(use.Path) != nil {
					text += "; for a static file, use asset"
				}
				if _, err := fs.Stat(r.config.Files, path.Join(viewsFolder, use.File)); err == nil { // and not a built-in view
					problems = append(problems, viewProblem(severity, "dead-link", view.Problem{File: use.File, Line: use.Line, Text: text}))
				}
			}
			seen[use] = true
		}
	}
	return problems
}

// MissingShared reports the shared data that views show and that has no file, unless supplied, which
// may be nil, says that Go code supplies it. A site does not start with such a view.
func (r *Release) MissingShared(supplied func(name string) bool) (problems []Problem) {
	// A partial comes before the layout that calls it, and that before its pages, so each name is blamed on its own file.
	views, blamed := r.Views.Views(), map[string]bool{}
	slices.SortStableFunc(views, func(a, b *view.View) int {
		return cmp.Or(len(a.Info().Shared)-len(b.Info().Shared), len(a.Info().Uses)-len(b.Info().Uses))
	})
	for _, v := range views {
		for _, name := range v.Info().Shared {
			if _, inFile := r.Shared[name]; !inFile && !blamed[name] && (supplied == nil || !supplied(name)) {
				blamed[name] = true
				problems = append(problems, Problem{
					Severity: severityError, Code: "view-shared", File: FileOf(v),
					Text: fmt.Sprintf("there is no shared data %q: add data/shared/%[1]s.json, or declare it with Site.Shared", name),
				})
			}
		}
	}
	return problems
}

// checkPages renders the folder's pages, since some faults show only then. It leaves out those
// that Go code may give another dot or a function.
func (r *Release) checkPages(program Program, problems []Problem) []Problem {
	for _, p := range r.Pages {
		if p.View == nil || p.View.Info().UserFuncs || program.Loads != nil && program.Loads(p) {
			continue
		}
		if _, inFolder := r.Data[p.View.Name()]; !inFolder {
			continue
		}
		problems = r.checkPage(p.View, r.Locales[0], r.Data[p.View.Name()], problems)
	}
	return problems
}

func (r *Release) checkPage(v *view.View, l *address.Locale, dot any, problems []Problem) []Problem {
	// Front matter differs from page to page, so a view may ask for a key that this one lacks.
	_, isMarkdown := dot.(*content.Page)
	scope := &view.Scope{Table: r.Messages.Table(l.Tag), Links: &view.Links{}, Strict: !isMarkdown}
	r.FillLinks(scope.Links, &address.Item{}, address.Visit{Locale: l})
	for _, name := range v.Info().Shared {
		value, inFolder := r.Shared[name]
		if scope.Shared = append(scope.Shared, value); !inFolder {
			return problems
		}
	}
	out := view.NewOutput()
	defer out.Release()
	err := v.Render(out, scope, dot)
	if fault, ok := errors.AsType[*view.Error](err); ok && slices.ContainsFunc(problems, func(p Problem) bool {
		return p.Severity == severityError && p.File == path.Join(viewsFolder, fault.File) && p.Line == fault.Line
	}) {
		return problems
	}
	if err != nil {
		return append(problems, problemsOf(viewsFolder, "broken-view", err)...)
	}
	for _, missing := range out.Missing() {
		problems = append(problems, viewProblem(severityError, "view-field", missing))
	}
	if len(bytes.TrimSpace(out.Bytes())) > 0 {
		return problems
	}
	// A page shows nothing if it fills the blocks of a layout that it never calls.
	if source, _ := fs.ReadFile(r.config.Files, FileOf(v)); bytes.Contains(source, []byte("define ")) {
		problems = append(problems, Problem{
			Severity: severityWarning, Code: "blank-page", File: FileOf(v), Line: 1,
			Text: `the page shows nothing; to use its definitions, call a layout, as in {{template "layouts/base" .}}`,
		})
	}
	return problems
}
