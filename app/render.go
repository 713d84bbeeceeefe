package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/weir/weir/render/view"
)

// Pure declares that a function in Config.Funcs gives the same result whenever it gets the same
// arguments, and does nothing else. Pages that call it can then be cached automatically.
//
//	Funcs: template.FuncMap{"upper": app.Pure(strings.ToUpper)}
func Pure(function any) any { return view.Pure(function) }

// Render writes a view outside any page, as for a mail, a feed or a route of your own. The name is
// that of a view, such as "mail/welcome" or the plain-text "mail/welcome.txt", and may end in "#block" for
// one of its blocks. A locale that the site does not offer stands for the nearest one.
//
// Links are absolute, so a view that has any needs Config.PublicURL. Shared data is loaded as for a
// visitor of whom nothing is known. After an error, nothing has been written. Call it once the site has started.
func (s *Site) Render(ctx context.Context, w io.Writer, locale, name string, data any) (err error) {
	live := s.release.Load()
	if live.tables == nil {
		return errors.New("app: Render must come after Start or Run")
	}
	name, block, _ := strings.Cut(name, "#")
	h := s.viewHandler(live, name)
	if h == nil {
		return fmt.Errorf("app: there is no view %q", name)
	}
	if block != "" {
		if h, err = s.blockHandler(live, h, block); err != nil {
			return err
		}
	}
	s.catalogUse.noteRead()
	l := live.locales[live.Locale(live.Messages.Table(locale).Locale()).Index]
	scope := view.Scope{Table: s.table(l, s.unrouted), Origin: l.Origin.URL}
	if scope.Origin == "" && s.cfg.Dev && s.addr != "" {
		scope.Origin = "http://" + s.addr
	}
	if scope.Origin == "" && len(h.info.Paths) > 0 {
		return fmt.Errorf("app: the links of the view %q must be absolute, which needs the setting public-url", name)
	}
	if h.info.Links {
		scope.Links = live.errorLinks(l)
	}
	if scope.Shared, err = h.appendShared(ctx, nil, (&destination{release: live}).newRequest(s, scope.Table)); err != nil {
		return err
	}
	out := view.NewOutput()
	defer out.Release()
	if err := h.view.Render(out, &scope, data); err != nil {
		return err
	}
	_, err = w.Write(out.Bytes())
	return err
}
