package dev

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const settingsFile = "weir.yaml"

// settle is the quiet that ends a save, which an editor makes in several steps. Each save waits this long to show.
const settle = 20 * time.Millisecond

var (
	siteFolders = []string{"views", "locales", "data", "content", "static"}
	moduleFiles = []string{"go.mod", "go.sum", "go.work"}
	// notCode are the folders of a module that hold none of the program, or too much to watch.
	notCode = []string{"node_modules", "vendor", "testdata"}
)

// A change is the kinds of file that were saved.
type change uint8

const (
	filesChanged change = 1 << iota
	settingsChanged
	codeChanged
)

// A watcher follows the files that make up a site and its program. Its paths are absolute and free of symbolic links.
type watcher struct {
	*fsnotify.Watcher
	site, module string
	embedded     []string

	siteDirs, codeDirs map[string]bool
	named              map[string]change // files and folders that count wherever they are
}

func newWatcher(dir string, program *Program) (w *watcher, err error) {
	w = &watcher{site: realPath(dir)}
	if program != nil {
		if root := moduleRoot(program.Dir); root != "" {
			w.module = realPath(root)
		}
	}
	if w.Watcher, err = fsnotify.NewWatcher(); err != nil {
		return nil, err
	}
	if err := w.scan(); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// realPath resolves symbolic links, unless the file does not exist.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// scan watches every folder that matters now, as a watch does not reach below its own.
func (w *watcher) scan() error {
	w.siteDirs, w.codeDirs, w.named = map[string]bool{}, map[string]bool{}, map[string]change{}
	failures := []error{w.addNamed(filepath.Join(w.site, settingsFile), settingsChanged)}
	for _, name := range siteFolders {
		folder := filepath.Join(w.site, name)
		failures = append(failures, w.addNamed(folder, filesChanged), w.addSiteFolder(realPath(folder)))
	}
	if w.module != "" {
		failures = append(failures, w.addCodeFolder(w.module))
	}
	for _, file := range w.embedded {
		if file = realPath(file); w.changeOf(file) == 0 {
			failures = append(failures, w.addNamed(file, codeChanged))
		}
	}
	return errors.Join(failures...)
}

// addEmbedded makes a save of one of the files rebuild the program, unless the file is the site's.
func (w *watcher) addEmbedded(files []string) { w.embedded = files }

// add watches a folder, unless it is gone.
func (w *watcher) add(dir string) error {
	if err := w.Add(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// addNamed watches a file, and the one that it links to. It watches their folders, since editors save by replacing a file.
func (w *watcher) addNamed(path string, kind change) error {
	target := realPath(path)
	w.named[path], w.named[target] = kind, kind
	return errors.Join(w.add(filepath.Dir(path)), w.add(filepath.Dir(target)))
}

func (w *watcher) addSiteFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil || w.siteDirs[dir] {
		return nil // it is no folder, or the site will say why it cannot be read
	}
	w.siteDirs[dir] = true
	failures := []error{w.add(dir)}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case entry.Type()&fs.ModeSymlink != 0:
			failures = append(failures, w.addNamed(path, filesChanged), w.addSiteFolder(realPath(path)))
		case entry.IsDir():
			failures = append(failures, w.addSiteFolder(path))
		}
	}
	return errors.Join(failures...)
}

func (w *watcher) addCodeFolder(dir string) error {
	entries, _ := os.ReadDir(dir) // the compiler will say why it cannot be read
	w.codeDirs[dir] = true
	failures := []error{w.add(dir)}
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && name[0] != '.' && name[0] != '_' && !slices.Contains(notCode, name) {
			failures = append(failures, w.addCodeFolder(filepath.Join(dir, name)))
		}
	}
	return errors.Join(failures...)
}

// next waits for a burst of saves to end. It returns no change if exited is closed first.
func (w *watcher) next(ctx context.Context, exited <-chan struct{}) (changed change, _ error) {
	if err := w.scan(); err != nil {
		return 0, err
	}
	var quiet <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return 0, ctx.Err()
		case <-exited:
			return changed, nil
		case <-quiet:
			return changed, nil
		case err := <-w.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return 0, err
			}
			quiet, changed = time.After(settle), filesChanged|settingsChanged|codeChanged
		case event := <-w.Events:
			kind := w.changeOf(event.Name)
			// A new folder is watched at once, or a file saved in it during the reload would be missed.
			if info, err := os.Stat(event.Name); err == nil && info.IsDir() && event.Has(fsnotify.Create) {
				if err := w.scan(); err != nil {
					return 0, err
				}
				if sources, _ := filepath.Glob(filepath.Join(event.Name, "*.go")); len(sources) > 0 {
					kind |= w.changeOf(sources[0])
				}
			}
			if kind != 0 && event.Op != fsnotify.Chmod {
				quiet, changed = time.After(settle), changed|kind
			}
		}
	}
}

// changeOf says what a file is part of. It is part of nothing if it is an editor's swap file, say, or the database.
func (w *watcher) changeOf(path string) change {
	dir, name := filepath.Dir(path), filepath.Base(path)
	switch {
	case w.named[path] != 0:
		return w.named[path]
	case strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~"):
		return 0
	case w.codeDirs[dir] && (slices.Contains(moduleFiles, name) || strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")):
		return codeChanged
	case w.siteDirs[dir]:
		return filesChanged
	}
	return 0
}
