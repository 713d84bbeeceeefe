package app

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/render/view"
)

const (
	// flashesName is the session's value that holds the flash messages, as JSON.
	flashesName = "weir.flashes"
	// maxFlashes keeps messages that no view shows from filling the cookie.
	maxFlashes = 5
)

// A storedFlash is a message with its arguments, or the finished text if JSON would change those.
type storedFlash struct {
	Kind string `json:"k,omitempty"`
	Key  string `json:"m,omitempty"`
	Args []any  `json:"a,omitempty"`
	Text string `json:"t,omitempty"`
}

// Flash is short for r.Session().Flash.
func (r *Request) Flash(kind, key string, args ...any) { r.session.Flash(kind, key, args...) }

// Flash leaves a message for the visitor, which the next view that calls flashes shows once, in its
// language. The kind is any word for the view to style it by, such as "success". Arguments are as for [Request.T].
func (s *Session) Flash(kind, key string, args ...any) {
	s.mustBeVisitors()
	flash := storedFlash{Kind: kind, Key: key, Args: args}
	if _, err := json.Marshal(args); err != nil || slices.ContainsFunc(args, changesInJSON) {
		flash = storedFlash{Kind: kind, Text: s.table.T(key, args...)}
	}
	all := append(s.storedFlashes(), flash)
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(all[max(len(all)-maxFlashes, 0):]) // the arguments have been tried
	s.Set(flashesName, text.String())
}

func changesInJSON(arg any) bool {
	switch arg.(type) {
	case string, bool, int, int64, float64:
		return false
	}
	return true
}

func (s *Session) storedFlashes() (all []storedFlash) {
	if text := s.Get(flashesName); text != "" {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		_ = decoder.Decode(&all) // only Flash writes it
	}
	return all
}

// takeFlashes removes the waiting messages from the session, which may be nil, and translates them.
func (s *Session) takeFlashes(table *i18n.Table) (flashes []view.Flash) {
	if s == nil {
		return nil
	}
	for _, f := range s.storedFlashes() {
		if f.Key != "" {
			f.Text = table.T(f.Key, f.Args...)
		}
		flashes = append(flashes, view.Flash{Kind: f.Kind, Text: f.Text})
	}
	if flashes != nil {
		s.Delete(flashesName)
	}
	return flashes
}

// sessionWithFlashes returns a copy of the session if the view shows flash messages and some are
// waiting, and otherwise nil: to everyone else, a page that only shows them is the same.
func (s *Site) sessionWithFlashes(c *fiber.Ctx, v *visit, h *handler, table *i18n.Table) *Session {
	if !h.info.Flashes {
		return nil
	}
	if copied := s.copySession(c, v, table); (copied.cookies != "" || copied.changed) && copied.Get(flashesName) != "" {
		return new(copied)
	}
	return nil
}
