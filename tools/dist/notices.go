package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)|-licen[cs]e$`)

// notices returns the licences of all that is linked into the target's binary. A module without one is an error.
func (t target) notices() ([]byte, error) {
	const format = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}|{{.Dir}}{{end}}{{end}}`
	modules, err := t.goCommand("list", "-deps", "-f", format, "./cmd/weir")
	if err != nil {
		return nil, err
	}
	root, err := t.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	parts := slices.Compact(slices.Sorted(strings.Lines(string(modules))))
	parts = append(parts, "Go|"+string(root), "Unicode CLDR 48.2|"+filepath.Join("i18n", "cldr", "data"))

	out := bytes.NewBufferString("Weir includes the works below. The source of each Go module is published under its path;\n" +
		"that of River, under the Mozilla Public License 2.0, is at https://github.com/riverqueue/river.\n")
	for _, part := range parts {
		if name, dir, ok := strings.Cut(strings.TrimSpace(part), "|"); ok {
			text, err := licences(dir)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			fmt.Fprintf(out, "\n%s\n%s\n\n%s", strings.Repeat("=", 78), name, text)
		}
	}
	return out.Bytes(), nil
}

func licences(dir string) (all []byte, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if licenceFile.MatchString(entry.Name()) && !entry.IsDir() && filepath.Ext(entry.Name()) != ".go" {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			all = append(append(all, text...), '\n')
		}
	}
	if err == nil && all == nil {
		err = fmt.Errorf("no licence file in %s", dir)
	}
	return all, err
}
