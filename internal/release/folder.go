package release

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"strings"

	"github.com/zeebo/xxh3"
)

const (
	localesFolder = "locales"
	viewsFolder   = "views"
	dataFolder    = "data"
	staticFolder  = "static"
)

// partNames are the parts of a site folder. Static files come last, for [listing.changedIn].
var partNames = []string{SettingsFile, localesFolder, viewsFolder, viewsFolder + "/pages", dataFolder, contentFolder, staticFolder}

// A listing describes the parts that a site folder has, by their names.
type listing map[string]part

type part struct {
	files  int
	digest uint64 // of their names, sizes and dates
}

func list(files fs.FS) (listing, error) {
	if _, err := fs.Stat(files, "."); err != nil {
		return nil, err
	}
	parts := listing{}
	for _, name := range partNames {
		if _, err := fs.Stat(files, name); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		p := part{digest: 1} // even with no file, it must differ from a part that is absent
		var line []byte
		// What cannot be listed is left for the part's own reader to report.
		_ = fs.WalkDir(files, name, func(file string, entry fs.DirEntry, err error) error {
			if err != nil {
				return nil
			}
			if hidden := strings.HasPrefix(entry.Name(), "."); hidden && entry.IsDir() {
				return fs.SkipDir
			} else if hidden || entry.IsDir() {
				return nil
			}
			if info, err := entry.Info(); err == nil {
				line = binary.AppendVarint(binary.AppendVarint(append(line[:0], file...), info.Size()), info.ModTime().UnixNano())
				p.files, p.digest = p.files+1, xxh3.HashSeed(line, p.digest)
			}
			return nil
		})
		parts[name] = p
	}
	return parts, nil
}

// changedIn returns the first part that differs in a later listing, or "".
func (l listing) changedIn(later listing) string {
	for _, name := range partNames {
		if l[name] != later[name] {
			return name
		}
	}
	return ""
}
