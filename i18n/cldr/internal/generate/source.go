package main

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const version = "48.2.0"

// versions has the release of each package. The two calendars are older; the comparison with Intl in the tests covers them.
var versions = map[string]string{
	"core": version, "bcp47": version, "numbers-full": version, "dates-full": version, "misc-full": version,
	"localenames-full": version, "units-full": version, "cal-persian-full": "46.1.0", "cal-buddhist-full": "39.0.0",
}

var localeFiles = []string{
	"numbers.json", "currencies.json", "ca-gregorian.json", "dateFields.json", "timeZoneNames.json", "listPatterns.json",
	"languages.json", "scripts.json", "territories.json", "variants.json", "localeDisplayNames.json",
	"units.json", "ca-persian.json", "ca-buddhist.json",
}

// source holds the packages' files, by paths such as "core/LICENSE".
type source map[string][]byte

func fetch(dir string) (source, error) {
	if dir == "" {
		temp, err := os.MkdirTemp("", "cldr")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(temp)
		if err := download(temp); err != nil {
			return nil, err
		}
		dir = temp
	}
	src := source{}
	for name, version := range versions {
		if err := src.unpack(name, filepath.Join(dir, "cldr-"+name+"-"+version+".tgz")); err != nil {
			return nil, err
		}
	}
	return src, nil
}

func download(dir string) error {
	npm := exec.Command("npm", "pack", "--silent")
	npm.Dir = dir
	for name, version := range versions {
		npm.Args = append(npm.Args, "cldr-"+name+"@"+version)
	}
	if out, err := npm.CombinedOutput(); err != nil {
		return fmt.Errorf("npm pack: %w\n%s", err, out)
	}
	return nil
}

func (s source) unpack(name, file string) error {
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	plain, err := gzip.NewReader(f)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(plain); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		inside := strings.TrimPrefix(header.Name, "package/")
		if strings.HasPrefix(inside, "main/") && !slices.Contains(localeFiles, path.Base(inside)) {
			continue
		}
		if s[name+"/"+inside], err = io.ReadAll(archive); err != nil {
			return err
		}
	}
}

// json decodes a file. One that is absent gives an empty node: small locales lack some files.
func (s source) json(name string) node {
	var n node
	if text, ok := s[name+".json"]; ok {
		if err := json.Unmarshal(text, &n.value); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
	return n
}

func (s source) supplemental(file string, keys ...string) node {
	return s.json("core/supplemental/" + file).at("supplemental").at(keys...)
}

func (s source) locale(pkg, id, file string, keys ...string) node {
	return s.json(pkg+"-full/main/"+id+"/"+file).at("main", id).at(keys...)
}

// node is a place in a JSON document. Whatever is missing reads as empty.
type node struct{ value any }

func (n node) at(keys ...string) node {
	for _, key := range keys {
		object, _ := n.value.(map[string]any)
		n = node{object[key]}
	}
	return n
}

func (n node) text(keys ...string) string {
	s, _ := n.at(keys...).value.(string)
	return s
}

func (n node) fields(yield func(string, node) bool) {
	object, _ := n.value.(map[string]any)
	for key, value := range object {
		if !yield(key, node{value}) {
			return
		}
	}
}

func (n node) items() []node {
	array, _ := n.value.([]any)
	items := make([]node, len(array))
	for i, value := range array {
		items[i] = node{value}
	}
	return items
}
