package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/release"
)

// The severities of a Problem.
const (
	Error   = message.Error
	Warning = message.Warning
)

// A Report is the outcome of a check.
type Report struct {
	Errors   int        `json:"errors"`
	Warnings int        `json:"warnings"`
	Problems []Problem  `json:"problems"`          // errors first, then by file and line
	Coverage []Coverage `json:"coverage"`          // the default locale first
	Crawled  *Crawled   `json:"crawled,omitempty"` // for a running site

	checker *checker
}

// A Problem is one finding.
type Problem = release.Problem

// Coverage says how much of a locale is translated.
type Coverage struct {
	Locale     string `json:"locale"`
	Total      int    `json:"total"`
	Translated int    `json:"translated"`
	Missing    int    `json:"missing"`
	Invalid    int    `json:"invalid"`
	Percent    int    `json:"percent"` // rounded down, so that 100 means all
}

// ProblemsOf turns the error of a site that does not load into problems.
func ProblemsOf(err error) []Problem { return release.ProblemsOf("broken-site", err) }

func (c *checker) report() *Report { return c.reportOf(release.Sorted(c.problems), c.coverage) }

func (c *checker) reportOf(problems []Problem, coverage []Coverage) *Report {
	report := &Report{Problems: append([]Problem{}, problems...), Coverage: append([]Coverage{}, coverage...), checker: c}
	for _, problem := range report.Problems {
		if problem.Severity == Error {
			report.Errors++
		} else {
			report.Warnings++
		}
	}
	return report
}

// Of returns the part of the report that is about one locale's catalogs, or all of it if those do not load.
func (r *Report) Of(tag string) (*Report, error) {
	if r.checker.Messages == nil {
		return r, nil
	}
	locale, ok := r.checker.Messages.Offered(tag)
	if !ok {
		return nil, fmt.Errorf("the site has no locale %q: it has %s", tag, strings.Join(r.checker.Messages.Locales(), ", "))
	}
	problems := slices.DeleteFunc(slices.Clone(r.Problems), func(p Problem) bool { return p.Locale != locale })
	return r.checker.reportOf(problems, slices.DeleteFunc(slices.Clone(r.Coverage), func(c Coverage) bool { return c.Locale != locale })), nil
}

// A Tally counts the problems with one code.
type Tally struct {
	Code  string
	Count int
}

// examplesOfAWarning is how many warnings with one code a summary shows.
const examplesOfAWarning = 2

// Summary returns at most limit problems, in the report's order, and counts the others. It shows each kind of error first,
// then as many errors as there is room for, and then examples of the warnings.
func (r *Report) Summary(limit int) (shown []Problem, omitted []Tally) {
	if len(r.Problems) <= limit {
		return r.Problems, nil
	}
	// A problem's turn is how many with its severity and code come before it.
	turns, order, before := make([]int, len(r.Problems)), make([]int, len(r.Problems)), map[Problem]int{}
	for i, p := range r.Problems {
		kind := Problem{Severity: p.Severity, Code: p.Code}
		order[i], turns[i] = i, before[kind]
		before[kind]++
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(r.Problems[a].Severity, r.Problems[b].Severity), turns[a]-turns[b])
	})
	chosen := order[:limit]
	for i, p := range r.Problems {
		if slices.Contains(chosen, i) && (p.Severity == Error || turns[i] < examplesOfAWarning) {
			shown = append(shown, p)
		} else if at := slices.IndexFunc(omitted, func(t Tally) bool { return t.Code == p.Code }); at >= 0 {
			omitted[at].Count++
		} else {
			omitted = append(omitted, Tally{p.Code, 1})
		}
	}
	return shown, omitted
}
