package content

import (
	"bytes"
	"errors"
	"io/fs"
	"strings"
)

// folder is where a site keeps its Markdown pages.
const folder = "content"

// Files are the Markdown files of a site as they were read at one time.
type Files struct {
	all    []*file // by name
	byName map[string]*file
}

// Load reads the content folder of a site, which may have none. Files that have not changed since
// previous, which may be nil, are shared with it. The error joins a [Problem] for each broken file.
func Load(site fs.FS, previous *Files) (*Files, error) {
	if previous == nil {
		previous = &Files{}
	}
	files := &Files{byName: make(map[string]*file, len(previous.all))}
	var scratch bytes.Buffer
	var faults []error
	err := fs.WalkDir(site, folder, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == folder && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), ".") || entry.IsDir() || !isMarkdown(name):
			return nil
		}
		if f, err := readFile(site, name, previous.byName[name], &scratch); err != nil {
			faults = append(faults, err)
		} else {
			files.all, files.byName[name] = append(files.all, f), f
		}
		return nil
	})
	return files, errors.Join(append(faults, err)...)
}
