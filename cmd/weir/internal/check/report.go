package check

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/message"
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
type Problem struct {
	Severity message.Severity `json:"severity"`
	Code     string           `json:"code"`
	File     string           `json:"file"`           // within the site's folder
	Line     int              `json:"line,omitempty"` // from 1
	Locale   string           `json:"locale,omitempty"`
	Context  string           `json:"context,omitempty"`
	Key      string           `json:"key,omitempty"`
	Text     string           `json:"text"`
}

// String has the form that editors link to its line.
func (p Problem) String() string {
	place := cmp.Or(p.File, ".")
	if p.Line > 0 {
		place += ":" + strconv.Itoa(p.Line)
	}
	return fmt.Sprintf("%s: %s: %s [%s]", place, p.Severity, p.Text, p.Code)
}

// Coverage says how much of a locale is translated.
type Coverage struct {
	Locale     string `json:"locale"`
	Total      int    `json:"total"`
	Translated int    `json:"translated"`
	Missing    int    `json:"missing"`
	Invalid    int    `json:"invalid"`
	Percent    int    `json:"percent"` // rounded down, so that 100 means all
}

// position matches the start of the errors that Weir's readers give: "file:line: " or "file: ".
var position = regexp.MustCompile(`^([^:]+\.\w+)(?::(\d+))?: (?:yaml: line (\d+): )?`)

// ProblemsOf turns the error of a site that does not load into problems.
func ProblemsOf(err error) []Problem { return problemsOf("", "broken-site", err) }

// problemsOf turns each of the errors joined in err into a problem. They name files within folder.
func problemsOf(folder, code string, err error) (problems []Problem) {
	for text := range strings.Lines(err.Error()) {
		problem := Problem{Severity: Error, Code: code, File: folder, Text: strings.TrimSpace(text)}
		if found := position.FindStringSubmatch(text); found != nil {
			problem.File, problem.Text = path.Join(folder, found[1]), strings.TrimSpace(text[len(found[0]):])
			problem.Line, _ = strconv.Atoi(cmp.Or(found[2], found[3]))
		} else if len(problems) > 0 {
			problems[len(problems)-1].Text += " " + problem.Text
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}

func (c *checker) report() *Report {
	slices.SortStableFunc(c.problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	report := &Report{Problems: []Problem{}, Coverage: append([]Coverage{}, c.coverage...), checker: c}
	// A fault in a layout is found through every view that uses it, and in every locale.
	seen := map[string]bool{}
	for _, problem := range c.problems {
		if seen[problem.String()] {
			continue
		}
		seen[problem.String()] = true
		report.Problems = append(report.Problems, problem)
		if problem.Severity == Error {
			report.Errors++
		} else {
			report.Warnings++
		}
	}
	return report
}
