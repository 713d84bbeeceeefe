package app

import (
	"bytes"
	"cmp"
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/session"
)

// A Session holds a few short texts for one visitor, in a cookie that the visitor can neither read nor
// change. Changes go out with the response. It is for one goroutine at a time.
//
// A loader works on its own copy, which the request takes over only if the loader ends in time.
type Session struct {
	keeper  *session.Keeper // nil in a loader whose result other visitors get too
	table   *i18n.Table
	cookies string // the Cookie header, until it is opened

	state   session.State
	used    bool
	changed bool
}

// Session returns the visitor's session. In the loader of a cached page, which runs for no visitor in
// particular, it is empty and panics when changed.
func (r *Request) Session() *Session { return &r.session }

// Session returns the visitor's session for your own Fiber middleware or route. Loaders see what
// middleware has stored before them.
func (s *Site) Session(c *fiber.Ctx) *Session {
	v := visitOf(c)
	if v.session == nil {
		v.session = new(s.copySession(c, v, s.Translations(c)))
	}
	return v.session
}

// Get returns a value, or "" if there is none.
func (s *Session) Get(name string) string {
	if !s.used && s.keeper != nil {
		s.used, s.state = true, s.keeper.Open(s.cookies)
	}
	return s.state.Get(name)
}

// Set stores a value; an empty one is deleted. All names and values together may have about 2,800
// bytes. Beyond that the request fails with an error that says so, and the session stays as it was.
func (s *Session) Set(name, value string) {
	s.mustBeVisitors()
	if s.Get(name) != value {
		s.changed, s.state = true, s.state.With(name, value)
	}
}

// Delete removes a value.
func (s *Session) Delete(name string) { s.Set(name, "") }

// End signs the visitor out: it empties the session, and makes every copy of its cookie invalid on all
// servers. What is stored afterwards, such as a flash message, starts a new session.
func (s *Session) End() {
	s.mustBeVisitors()
	s.Get("")
	s.keeper.End(s.state)
	s.changed, s.state = true, session.State{}
}

func (s *Session) mustBeVisitors() {
	if s.keeper == nil {
		panic("app: a cached loader serves every visitor, so it cannot change a session; do that in a Form, in middleware or on a page without Cache")
	}
}

// startSessions comes before the site serves.
func (s *Site) startSessions() (err error) {
	r := &s.running
	if s.sessions, err = session.NewKeeper(r.ctx, database.Of(s.store), s.cfg.SessionLifetime); err == nil {
		r.tasks.Go(func() error { s.sessions.Run(r.ctx, s.log); return nil })
	}
	return err
}

// copySession returns the request's session as it now stands, sharing no memory with the request.
func (s *Site) copySession(c *fiber.Ctx, v *visit, table *i18n.Table) Session {
	if v.session != nil {
		return *v.session
	}
	copied := Session{keeper: s.sessions, table: table}
	if header := c.Request().Header.Peek(fiber.HeaderCookie); bytes.Contains(header, []byte(session.CookieName)) {
		copied.cookies = string(header)
	}
	return copied
}

// adoptSession takes over the copy, if any, that finished work has used.
func (v *visit) adoptSession(copied *Session) {
	if copied == nil {
		return
	}
	if copied.used && v.session == nil {
		v.session = copied
	} else if copied.used {
		*v.session = *copied // middleware may hold the pointer
	}
}

// sendSession sets the session's cookie, if that has changed or is due for renewal.
func (s *Site) sendSession(c *fiber.Ctx, v *visit) error {
	h, used := &c.Response().Header, v.session
	if used == nil || !used.changed && !used.state.Due {
		return nil
	}
	cookie := http.Cookie{Name: session.CookieName, Path: cookiePath(v.at), HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: s.isSecure(c, v.at)}
	switch {
	case !used.state.Empty():
		var err error
		if cookie.Value, err = s.sessions.Seal(used.state); err != nil {
			h.Del(fiber.HeaderLocation)
			return err
		}
		cookie.MaxAge = int(s.cfg.SessionLifetime.Seconds())
	case used.cookies != "":
		cookie.MaxAge = -1
	default:
		return nil
	}
	h.Add(fiber.HeaderSetCookie, cookie.String())
	return nil
}

// cookiePath keeps the site's cookies from other applications on its host.
func cookiePath(at *address.Origin) string { return cmp.Or(at.Base, "/") }

// isSecure reports whether the visitor has reached the site by HTTPS. In development the origin does not
// tell, since it may be that of production.
func (s *Site) isSecure(c *fiber.Ctx, at *address.Origin) bool {
	return strings.HasPrefix(at.URL, "https:") && !s.cfg.Dev || c.Context().IsTLS() || s.throttle.FromProxy(c) && c.Protocol() == "https"
}
