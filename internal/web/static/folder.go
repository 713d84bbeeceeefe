package static

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/route"
)

// prefix starts the URL of every static file. Each is also served without it, as /favicon.ico must be.
const prefix = "/static"

// The largest files that are held in memory. Only those are compressed, so text may be larger.
const (
	maxFileInMemory = 4 << 20
	maxTextInMemory = 32 << 20
)

// Config says what to load. Files and Compressor are required.
type Config struct {
	Files      fs.FS // may be absent
	Compressor *encoded.Compressor
	// MaxBytes bounds the files held in memory; the rest are read for each request.
	// Default: 128 MiB, or an eighth of a lower memory limit.
	MaxBytes int64
	// Previous is an earlier load of the same folder. Files that have not changed stay compressed.
	Previous *Folder
}

// Folder is an immutable index of static files.
type Folder struct {
	// Skipped names the links and special files, which are not served.
	Skipped []string

	files    map[string]*File
	imported map[string]bool // by a module among the files
}

// Load indexes a folder.
func Load(config Config) (*Folder, error) {
	folder := &Folder{files: map[string]*File{}, imported: map[string]bool{}}
	text, other, err := folder.list(config.Files)
	if err != nil {
		return nil, err
	}
	previous, room := cmp.Or(config.Previous, &Folder{}), cmp.Or(config.MaxBytes, metrics.MemoryBudget(128<<20, 8))
	for i, name := range slices.Concat(text, other) { // text gains most from being in memory
		largest := int64(maxFileInMemory)
		if i < len(text) {
			largest = maxTextInMemory
		}
		file, err := loadFile(config, name, min(room, largest), previous.files[name])
		if err != nil {
			return nil, err
		}
		folder.files[name], room = file, room-file.bytesInMemory()
		for _, module := range file.imports {
			folder.imported[module] = true
		}
	}
	return folder, nil
}

// list returns the names of the files to serve: those that compress, and the others.
func (f *Folder) list(fsys fs.FS) (text, other []string, err error) {
	err = fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case name != "." && name != ".well-known" && strings.HasPrefix(entry.Name(), "."):
			return skip(entry)
		case entry.IsDir():
		case !entry.Type().IsRegular():
			f.Skipped = append(f.Skipped, name)
		case compressible(contentType(name)):
			text = append(text, name)
		default:
			other = append(other, name)
		}
		return nil
	})
	return text, other, err
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// Find returns the file at a percent-encoded request path, or nil.
func (f *Folder) Find(path string) *File {
	path, ok := route.Decode(path)
	if !ok {
		return nil
	}
	if name, ok := strings.CutPrefix(path, prefix+"/"); ok && f.files[name] != nil {
		return f.files[name]
	}
	return f.files[strings.TrimPrefix(path, "/")]
}

// URL returns the address of the named file. It has a fingerprint, with which clients may keep the
// file for good, unless the name has a hash already or another module imports the file: a browser
// would run a module once for each address that it knows it by.
func (f *Folder) URL(name string) (string, error) {
	file := f.files[strings.TrimPrefix(name, "/")]
	if file == nil {
		return "", fmt.Errorf("static/%s does not exist", strings.TrimPrefix(name, "/"))
	}
	if file.hashed || f.imported[file.name] {
		return file.Path, nil
	}
	return file.Path + "?" + file.fingerprint, nil
}
