package dev

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/cmd/weir/internal/check"
	"github.com/weir/weir/internal/devmode"
)

const (
	maxShown    = 20 // problems in the browser; the terminal gets them all
	linesAround = 2
)

// routine are the warnings that every site has while it is being written. They are left to "weir check".
var routine = []string{"missing", "missing-builtin", "unused"}

// problemsOf checks the files, and adds what the site has reported.
func (c *Config) problemsOf(ctx context.Context, result *outcome) []devmode.Problem {
	settings, err := c.Settings()
	var found []check.Problem
	switch {
	case err != nil:
		found = check.ProblemsOf(err)
	case result.failure != nil:
		return result.failure // without the program's view functions, a check would report them as unknown
	default:
		options := check.Options{Dir: c.Dir, Funcs: result.Funcs}
		if c.Program != nil {
			options.Code = c.Program.Dir
		}
		report := check.Site(ctx, settings, options)
		found = slices.DeleteFunc(report.Problems, func(p check.Problem) bool { return slices.Contains(routine, p.Code) })
	}
	if result.Error != "" && !slices.ContainsFunc(found, func(p check.Problem) bool { return strings.Contains(result.Error, p.Text) }) {
		found = append(check.ProblemsOf(errors.New(result.Error)), found...)
	}
	var problems []devmode.Problem
	for i, p := range found {
		problem := devmode.Problem{Severity: string(p.Severity), Code: p.Code, File: p.File, Line: p.Line, Text: p.Text}
		if i < maxShown && p.File != settingsFile { // the settings can hold passwords
			problem.Source = excerpt(filepath.Join(c.Dir, p.File), p.Line)
		}
		problems = append(problems, problem)
	}
	return append(problems, result.Warnings...)
}

var compilerPosition = regexp.MustCompile(`^(\S.*?\.(?:go|mod)):(\d+)(?::\d+)?: `)

// compileErrors reads what "go build" printed in dir.
func compileErrors(dir, output string) (problems []devmode.Problem) {
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, "\r\n")
		found := compilerPosition.FindStringSubmatch(line)
		switch {
		case strings.HasPrefix(line, "# "), strings.HasPrefix(line, "go: downloading "):
		case found != nil:
			problem := devmode.Problem{Severity: "error", Code: "go-build", File: filepath.Clean(found[1]), Text: line[len(found[0]):]}
			problem.Line, _ = strconv.Atoi(found[2])
			file := problem.File
			if !filepath.IsAbs(file) {
				file = filepath.Join(dir, file)
			}
			problem.Source = excerpt(file, problem.Line)
			problems = append(problems, problem)
		case len(problems) > 0:
			problems[len(problems)-1].Text += "\n" + line
		default:
			problems = append(problems, devmode.Problem{Severity: "error", Code: "go-build", Text: line})
		}
	}
	return problems
}

func excerpt(file string, line int) (lines []devmode.SourceLine) {
	if line == 0 {
		return nil
	}
	text, _ := os.ReadFile(file) // the problem is shown without its lines
	number := 0
	for source := range strings.Lines(string(text)) {
		if number++; number >= line-linesAround && number <= line+linesAround {
			lines = append(lines, devmode.SourceLine{Number: number, Text: strings.TrimRight(source, "\r\n")})
		}
	}
	return lines
}
