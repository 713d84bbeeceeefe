package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/internal/release/content"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/route"
)

const contentFolder = "content"

// declareContent adds the Markdown pages and their feeds to the folder's pages.
func (r *Release) declareContent(byPath map[string]Declaration) (_ *content.Set, problems []Problem) {
	set, err := content.New(r.markdown, content.Config{
		Locales: slices.Concat(r.Messages.Locales(), r.Messages.Unpublished()), Drafts: r.config.Dev, RawHTML: r.Settings.MarkdownHTML,
		Guarded: r.config.Guarded,
	})
	problems = problemsOf("", "broken-site", err)
	missing := map[string]bool{} // views, each of which is reported once
	for _, source := range set.Routes {
		first := source.Versions[0]
		pattern, err := route.Parse(source.Path)
		if err != nil {
			problems = append(problems, siteProblem(first.File, "%v", err))
			continue
		}
		if other, taken := byPath[pattern.String()]; taken {
			problems = append(problems, siteProblem(first.File, "page %s is declared twice: views/%s.html has the same address", pattern, other.View))
			continue
		}
		d := Declaration{Declaration: address.Declaration{Pattern: pattern}, content: source}
		d.Slugs = map[string]string{}
		for _, version := range source.Versions {
			d.Locales = append(d.Locales, version.Locale)
			// A locale with no slug of its own is left to the setting slugs.
			if version.Slug != source.Path {
				d.Slugs[version.Locale] = version.Slug
			}
			if r.Views.View(version.View) == nil && !missing[version.View] {
				missing[version.View] = true
				problems = append(problems, siteProblem(version.File, "views/%s.html, which shows this page, does not exist", version.View))
			}
		}
		byPath[pattern.String()] = d
	}
	return set, problems
}

// over returns a declaration of Go code laid over the folder's. A form leaves the folder's page to answer a GET.
func (d Declaration) over(inFolder Declaration) Declaration {
	if d.View == "" && inFolder.content != nil {
		inFolder.FormView = d.FormView
		return inFolder
	}
	d.View = cmp.Or(d.View, inFolder.View)
	return d
}

// Version returns what a Markdown page or its feed shows in a locale, or nil.
func (r *Release) Version(p *Page, l *address.Locale) *content.Version {
	return p.Content.In(r.ContentLocale(l.Tag))
}

// ContentLocale returns the locale whose articles and data a locale shows: itself, or the default for the pseudo-locale.
func (r *routes) ContentLocale(tag string) string {
	if l := r.Locale(tag); l != nil && l.Pseudo {
		return r.Locales[0].Tag
	}
	return tag
}

// ListPages implements view.PageLister.
func (r *routes) ListPages(locale, folder string, limit int) any {
	list := r.content.List(r.ContentLocale(locale), folder)
	if limit >= 0 {
		return list[:min(limit, len(list))]
	}
	return list
}

func contentProblems(code string, found []content.Problem) (problems []Problem) {
	for _, p := range found {
		problems = append(problems, Problem{Severity: severityWarning, Code: code, File: p.File, Line: p.Line, Text: p.Text})
	}
	return problems
}

// checkContent checks the links of every Markdown page, and renders one page with each view that shows some.
func (r *Release) checkContent(problems []Problem) []Problem {
	problems = append(problems, contentProblems("markdown", r.content.Check())...)
	tried := map[string]bool{}
	for _, source := range r.content.Routes {
		for _, version := range source.Versions {
			v := r.Views.View(version.View)
			if v == nil || tried[version.View] || v.Info().UserFuncs {
				continue
			}
			tried[version.View] = true
			problems = r.checkPage(v, r.Locale(version.Locale), version.Dot(), problems)
		}
	}
	return problems
}

// locate names the file of a Markdown page in a problem with its address.
func (d Declaration) locate(problem Problem) Problem {
	if d.content != nil && problem.File == "" {
		problem.File = d.content.Versions[0].File
		for _, version := range d.content.Versions {
			if strings.Contains(problem.Text, fmt.Sprintf(" in %s:", version.Locale)) {
				problem.File = version.File
			}
		}
	}
	return problem
}
