package dev

import (
	"io/fs"
	"os"
	"strings"

	"github.com/weir/weir/cmd/weir/internal/check"
)

const (
	maxFaults   = 20 // shown in the browser; the terminal gets them all
	linesAround = 2
)

// A fault is a problem with the lines around it.
type fault struct {
	check.Problem
	Source []sourceLine `json:"source"`
}

type sourceLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

func annotate(dir string, problems []check.Problem) []fault {
	faults := []fault{}
	for _, problem := range problems[:min(len(problems), maxFaults)] {
		faults = append(faults, fault{problem, excerpt(dir, problem)})
	}
	return faults
}

func excerpt(dir string, problem check.Problem) []sourceLine {
	lines := []sourceLine{}
	text, err := fs.ReadFile(os.DirFS(dir), problem.File)
	// The settings can hold passwords.
	if err != nil || problem.Line == 0 || problem.File == settingsFile {
		return lines
	}
	for i, line := range strings.Split(string(text), "\n") {
		if number := i + 1; number >= problem.Line-linesAround && number <= problem.Line+linesAround {
			lines = append(lines, sourceLine{number, strings.TrimRight(line, "\r")})
		}
	}
	return lines
}
