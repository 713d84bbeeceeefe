package app

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/eventlog"
	"github.com/weir/weir/internal/pagedata"
	"github.com/weir/weir/internal/web/static"
	"github.com/weir/weir/render/view"
	"github.com/weir/weir/views"
)

const pagesFolder = "pages/"

// edition is the site folder as it was read at one time. Requests never see it change: a reload
// builds another and swaps it in.
type edition struct {
	number uint64
	views  *view.Set
	data   map[string]any // by view name
	static *static.Folder
	*routes
}

var editions atomic.Uint64

// readEdition reads all but the catalogs. The routes come later, since pages may be declared until Run.
func (s *Site) readEdition() (_ *edition, err error) {
	e := &edition{number: editions.Add(1), data: map[string]any{}, routes: &routes{}}
	if e.static, err = static.Load(static.Config{Files: subfolder(s.cfg.Files, "static"), Compressor: s.compressor}); err != nil {
		return nil, err
	}
	e.views, err = view.Load(view.Config{
		Files: subfolder(s.cfg.Files, "views"), Builtin: subfolder(views.Errors, "views"),
		Funcs: s.cfg.Funcs, Site: e, Logger: s.log,
	})
	if err != nil {
		return nil, err
	}
	for _, v := range e.views.Views() {
		if name, ok := strings.CutPrefix(v.Name(), pagesFolder); ok {
			data, err := pagedata.Read(s.cfg.Files, "data/"+name+".json")
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
			e.data[v.Name()] = data
		}
	}
	return e, nil
}

// folderPages declares a page for each view in views/pages.
func (e *edition) folderPages() []*declaration {
	var pages []*declaration
	for _, v := range e.views.Views() {
		if name, ok := strings.CutPrefix(v.Name(), pagesFolder); ok {
			if path.Base(name) == "index" {
				name = strings.TrimSuffix(name, "index")
			}
			pages = append(pages, &declaration{path: "/" + name, get: &action{view: v.Name()}})
		}
	}
	return pages
}

// Asset implements view.Site.
func (e *edition) Asset(name string) (string, error) { return e.static.URL(name) }

// Reload reads the catalogs, views, data and static files again, on this server only.
// If any of them is broken, the site stays as it was.
func (s *Site) Reload(ctx context.Context) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	e, err := s.soundEdition()
	if err == nil {
		err = s.catalog.Reload(ctx)
	}
	if err != nil {
		return err
	}
	return s.publish(e)
}

// followCatalog reads the rest of the folder after the catalog has read its part.
func (s *Site) followCatalog() error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	e, err := s.readEdition()
	if err != nil {
		return err
	}
	return s.publish(e)
}

// soundEdition reads an edition and tries the declared pages on it. Its routes are not kept, since
// reloading the catalog may change the locales.
func (s *Site) soundEdition() (*edition, error) {
	e, err := s.readEdition()
	if err == nil {
		_, err = s.buildRoutes(e)
	}
	return e, err
}

func (s *Site) publishFirst() error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	return s.publish(s.edition.Load())
}

// publish gives e its routes, checks it against the catalog and makes it the edition that is served.
func (s *Site) publish(e *edition) (err error) {
	if e.routes, err = s.buildRoutes(e); err != nil {
		return err
	}
	for _, problem := range e.views.Check(s.catalog.Table(s.catalog.Default())) {
		s.log.Warn("a view does not match the catalog", "problem", problem)
	}
	for path := range s.cfg.Slugs {
		if !slices.ContainsFunc(e.pages, func(p *page) bool { return p.path == path }) {
			s.log.Warn("the setting slugs names a page that does not exist", "path", path)
		}
	}
	s.edition.Store(e)
	return nil
}

func (s *Site) follow(_ context.Context, batch eventlog.Batch) error {
	for _, event := range batch.Events {
		s.apply(event)
	}
	return nil
}

// apply carries out what another server, or this one, was asked to do.
func (s *Site) apply(event i18n.Event) {
	switch event.Kind {
	case i18n.Purged:
		s.purge(event.Tags, event.Paths)
	case i18n.Invalidated:
		select {
		case <-s.ready:
			if err := s.followCatalog(); err != nil {
				s.log.Error("the site folder was not reloaded", "error", err)
			}
		default:
		}
	}
}
