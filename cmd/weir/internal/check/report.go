package check

import (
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
	Problems []Problem  `json:"problems"` // errors first, then by file and line
	Coverage []Coverage `json:"coverage"` // the default locale first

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

func (c *checker) report() *Report {
	report := &Report{Problems: append([]Problem{}, release.Sorted(c.problems)...), Coverage: append([]Coverage{}, c.coverage...), checker: c}
	for _, problem := range report.Problems {
		if problem.Severity == Error {
			report.Errors++
		} else {
			report.Warnings++
		}
	}
	return report
}
