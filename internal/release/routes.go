package release

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/internal/release/content"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/render/view"
)

const pagesFolder = "pages/"

// standIn is the View of a page that has none. Every site has it, and it is never rendered for that page.
const standIn = "errors/4xx"

// A Declaration asks for a page. One from Go code takes the place of the folder's page with the same path.
type Declaration struct {
	address.Declaration
	// View answers a GET. Without it, the folder's page at that path does, or else FormView.
	View, FormView string

	content *content.Route // in place of View
}

// A Page is an address with the view that answers a GET for it.
type Page struct {
	*address.Page
	View *view.View
	// Content is set in place of View for a Markdown page or a feed.
	Content *content.Route
	// Viewless says that nothing names a view for the page, so its Go code has to redirect.
	Viewless bool

	gaps *gaps
}

// routes is what depends on the pages that Go code declares. The views' links go through it.
type routes struct {
	*address.Map
	Pages []*Page // sorted by path, and in the order of the Map's

	gaps          []*gaps // of each view that a page has
	content       *content.Set
	routeWarnings []Problem
}

// Declare returns the release with other values of Config.Pages and Config.Guarded, without reading the folder again.
func (r *Release) Declare(pages []Declaration, guarded func(page, feed string) bool) (*Release, error) {
	if len(pages)+len(r.config.Pages) == 0 && guarded == nil {
		return r, nil
	}
	next := *r
	next.Number, next.config.Pages, next.config.Guarded, next.routes = numbers.Add(1), pages, guarded, routes{}
	next.Views = r.Views.For(&next.routes)
	next.warnings = sync.OnceValue(next.findWarnings)
	return &next, refusal(next.route(pages))
}

func (r *Release) route(declared []Declaration) []Problem {
	byPath, problems := r.folderDeclarations()
	markdown, refused := r.declareContent(byPath)
	problems = append(problems, refused...)
	for _, d := range declared {
		byPath[d.Pattern.String()] = d.over(byPath[d.Pattern.String()])
	}
	config := address.Config{Settings: r.Settings.Settings, Locales: r.Messages.Locales(), Hidden: r.Messages.Unpublished(), Static: r.Static}
	if r.config.Dev {
		config.Pseudo = pseudoLocale
	}
	var pages []*Page
	var all []*gaps
	byView := map[*view.View]*gaps{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		d := byPath[path]
		for _, name := range []string{d.View, d.FormView} {
			if name != "" && r.Views.View(name) == nil {
				problems = append(problems, siteProblem("", "page %s: views/%s.html does not exist", path, name))
			}
		}
		if d.content != nil { // it is advertised wherever it has a file
			config.Pages, pages = append(config.Pages, d.Declaration), append(pages, &Page{Content: d.content})
			continue
		}
		v := r.Views.View(cmp.Or(d.View, d.FormView, standIn))
		if byView[v] == nil {
			byView[v] = &gaps{view: v}
			all = append(all, byView[v])
		}
		config.Pages, pages = append(config.Pages, d.Declaration), append(pages, &Page{View: v, Viewless: d.View == "" && d.FormView == "", gaps: byView[v]})
	}
	addresses, faults := address.New(config)
	for i, p := range pages {
		p.Page = addresses.Pages[i]
	}
	r.routes = routes{Map: addresses, Pages: pages, gaps: all, content: markdown, routeWarnings: contentProblems("ignored", markdown.Warnings)}
	markdown.Bind(addresses)
	if len(faults) == 0 {
		return problems
	}
	lines := settingLines(r.config.Files)
	for _, fault := range faults {
		problem := siteProblem("", "%v", fault.Err)
		if problem.Line = lines[[2]string{fault.Setting, fault.Key}]; problem.Line > 0 {
			problem.File = SettingsFile
		}
		if fault.Warning {
			problem.Severity, problem.Code = severityWarning, "unused-"+fault.Setting
			r.routeWarnings = append(r.routeWarnings, problem)
		} else {
			problems = append(problems, byPath[fault.Key].locate(problem))
		}
	}
	return problems
}

// folderDeclarations declares a page for each view in views/pages.
func (r *Release) folderDeclarations() (byPath map[string]Declaration, problems []Problem) {
	byPath = map[string]Declaration{}
	for name, v := range r.folderPages() {
		if path.Base(name) == "index" {
			name = strings.TrimSuffix(name, "index")
		}
		pattern, err := route.Parse("/" + name)
		if err != nil {
			problems = append(problems, siteProblem(FileOf(v), "%v", err))
		} else if other, taken := byPath[pattern.String()]; taken {
			problems = append(problems, siteProblem(FileOf(v), "page %s is declared twice: views/%s.html has the same address", pattern, other.View))
		} else {
			byPath[pattern.String()] = Declaration{Declaration: address.Declaration{Pattern: pattern}, View: v.Name()}
		}
	}
	return byPath, problems
}

// folderPages yields the views of views/pages, by their names within that folder.
func (r *Release) folderPages() iter.Seq2[string, *view.View] {
	return func(yield func(string, *view.View) bool) {
		for _, v := range r.Views.Views() {
			if name, ok := strings.CutPrefix(v.Name(), pagesFolder); ok && v.Info().ContentType == view.HTML && !yield(name, v) {
				return
			}
		}
	}
}

// FileOf returns the name of a view's file within the site folder.
func FileOf(v *view.View) string {
	if v.Info().ContentType != view.HTML {
		return path.Join(viewsFolder, v.Name())
	}
	return path.Join(viewsFolder, v.Name()+".html")
}

func siteProblem(file, format string, args ...any) Problem {
	return Problem{Severity: severityError, Code: "broken-site", File: file, Text: fmt.Sprintf(format, args...)}
}
