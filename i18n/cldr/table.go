package cldr

import (
	"archive/zip"
	_ "embed"
	"errors"
	"io/fs"
	"strings"
	"sync"
)

//go:embed data/cldr.zip
var packed string

var (
	archive = sync.OnceValue(func() *zip.Reader {
		return must(zip.NewReader(strings.NewReader(packed), int64(len(packed))))
	})
	index = sync.OnceValue(func() table { return table{}.overlay("index") })
)

// must is for the embedded data, all of which the tests decode.
func must[T any](v T, err error) T {
	if err != nil {
		panic("cldr: damaged data: " + err.Error())
	}
	return v
}

// table is decoded data. Its layout is described in internal/generate.
type table map[string]string

// inherited returns a locale's table of the given kind, laid over those of its ancestors.
func inherited(id, kind string) table {
	if id == root {
		return table{}.overlay(root + kind)
	}
	return inherited(index()["parent/"+id], kind).overlay(id + kind)
}

func (t table) overlay(name string) table {
	text, err := fs.ReadFile(archive(), name)
	if errors.Is(err, fs.ErrNotExist) {
		return t // the locale differs in nothing from its parent
	}
	for line := range strings.Lines(string(must(text, err))) {
		if key, value, _ := strings.Cut(line[:len(line)-1], "\t"); value != "" {
			t[key] = value
		} else {
			delete(t, key)
		}
	}
	return t
}

// under returns the entries whose keys start with prefix, without it.
func (t table) under(prefix string) table {
	part := table{}
	for key, value := range t {
		if rest, ok := strings.CutPrefix(key, prefix); ok {
			part[rest] = value
		}
	}
	return part
}

// columns splits a value at its bars into exactly n texts.
func columns(value string, n int) []string {
	texts := make([]string, n)
	copy(texts, strings.Split(value, "|"))
	return texts
}
