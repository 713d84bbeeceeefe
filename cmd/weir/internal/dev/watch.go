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

// settle is the quiet that ends a save: editors write a file in several steps.
const settle = 60 * time.Millisecond

var siteFolders = []string{"views", "locales", "data", "static"}

// A watcher follows the files that make up a site.
type watcher struct {
	*fsnotify.Watcher
	dir string
}

func newWatcher(dir string) (*watcher, error) {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{notifier, dir}
	if err := errors.Join(w.Add(dir), w.addFolders()); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// addFolders watches every folder of the site, as a watch does not reach below its own.
func (w *watcher) addFolders() error {
	var failures []error
	for _, top := range siteFolders {
		failures = append(failures, fs.WalkDir(os.DirFS(w.dir), top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				err = w.Add(filepath.Join(w.dir, name))
			}
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			}
			return err
		}))
	}
	return errors.Join(failures...)
}

// follow calls saved after each burst of changes, until ctx ends.
func (w *watcher) follow(ctx context.Context, saved func(settingsChanged bool)) error {
	var quiet <-chan time.Time
	settingsChanged := false
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-w.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) {
				return err
			}
			quiet, settingsChanged = time.After(settle), true
		case event := <-w.Events:
			if part := w.partOf(event); part != "" {
				quiet, settingsChanged = time.After(settle), settingsChanged || part == settingsFile
			}
		case <-quiet:
			if err := w.addFolders(); err != nil {
				return err
			}
			saved(settingsChanged)
			settingsChanged = false
		}
	}
}

// partOf returns the site's folder or settings file that an event changed, or "" for
// anything else, such as an editor's swap file or the database.
func (w *watcher) partOf(event fsnotify.Event) string {
	name, err := filepath.Rel(w.dir, event.Name)
	if base := filepath.Base(name); err != nil || event.Op == fsnotify.Chmod || strings.HasPrefix(base, ".") || strings.HasSuffix(base, "~") {
		return ""
	}
	if top, _, _ := strings.Cut(filepath.ToSlash(name), "/"); top == settingsFile || slices.Contains(siteFolders, top) {
		return top
	}
	return ""
}
