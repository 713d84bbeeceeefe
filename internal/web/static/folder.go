package static

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"

	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/route"
)

// prefix starts the URL of every static file. Each is also served without it, as /favicon.ico must be.
const prefix = "/static"

// Files up to maxFileInMemory are held in memory and compressed, until maxInMemory is used up.
// The rest are read from the folder for each request.
const (
	maxFileInMemory = 4 << 20
	maxInMemory     = 128 << 20
)

// Folder is an immutable index of static files.
type Folder struct {
	files map[string]*File
}

// Load indexes fsys, which may be absent, and queues its text files for compression.
func Load(fsys fs.FS, compressor *encoded.Compressor, log *slog.Logger) (*Folder, error) {
	folder := &Folder{files: map[string]*File{}}
	room := int64(maxInMemory)
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == "." && errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case name != "." && name != ".well-known" && strings.HasPrefix(entry.Name(), "."):
			return skip(entry)
		case entry.IsDir():
			return nil
		case !entry.Type().IsRegular():
			log.Warn("static file is not served: it is a link or a special file", "file", name)
			return nil
		}
		file, err := loadFile(fsys, name, min(room, maxFileInMemory), compressor)
		if err == nil {
			folder.files[name] = file
			room -= file.bytesInMemory()
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("static: %w", err)
	}
	return folder, nil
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

// URL returns the fingerprinted address of the named file, which clients may cache for good.
func (f *Folder) URL(name string) (string, error) {
	file := f.files[strings.TrimPrefix(name, "/")]
	if file == nil {
		return "", fmt.Errorf("static/%s does not exist", strings.TrimPrefix(name, "/"))
	}
	return file.Path + "?" + file.fingerprint, nil
}
