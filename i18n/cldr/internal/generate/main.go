// Generate rebuilds the data of package cldr from Unicode's CLDR packages on npm.
// Run it with "go generate ./i18n/cldr"; it needs npm. The same release always gives the same tables.
//
// The result is a zip archive of tables, each a sorted list of "key<TAB>value" lines.
// A locale's table holds only what differs from its parent's, and an empty value removes a key.
package main

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	packages := flag.String("packages", "", "a folder that already holds the results of npm pack")
	out := flag.String("out", "data", "the folder to write to")
	flag.Parse()
	if err := run(*packages, *out); err != nil {
		log.Fatal(err)
	}
}

func run(packages, out string) error {
	src, err := fetch(packages)
	if err != nil {
		return err
	}
	archive, err := pack(newRelease(src).tables())
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(out, "LICENSE"), src["core/LICENSE"], 0o644); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(out, "cldr.zip"), archive, 0o644)
}

type table map[string]string

func (t table) set(key, value string) {
	if value != "" {
		t[key] = value
	}
}

// minus returns what must be laid over parent to give t.
func (t table) minus(parent table) table {
	changes := table{}
	for key, value := range t {
		if parent[key] != value {
			changes[key] = value
		}
	}
	for key := range parent {
		if t[key] == "" {
			changes[key] = ""
		}
	}
	return changes
}

func (t table) write(w io.Writer) error {
	for _, key := range slices.Sorted(maps.Keys(t)) {
		if strings.ContainsAny(key+t[key], "\t\n") {
			return fmt.Errorf("%s holds a tab or a line break", key)
		}
		if _, err := fmt.Fprintf(w, "%s\t%s\n", key, t[key]); err != nil {
			return err
		}
	}
	return nil
}

func pack(tables map[string]table) ([]byte, error) {
	var buf bytes.Buffer
	archive := zip.NewWriter(&buf)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(w, flate.BestCompression)
	})
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		if len(tables[name]) == 0 {
			continue
		}
		w, err := archive.Create(name)
		if err != nil {
			return nil, err
		}
		if err := tables[name].write(w); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	err := archive.Close()
	return buf.Bytes(), err
}
