package admin

import (
	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
)

// historyEvent adds what the file says now, which is one side of a first edit or a revert.
type historyEvent struct {
	i18n.Event
	File string `json:"file,omitempty"`
}

func (s *server) listHistory(c *fiber.Ctx) error {
	p := params{c: c}
	query := i18n.EventQuery{
		After: p.number("after"), Before: p.number("before"), Limit: p.limit(),
		Locale: p.text("locale"), Context: p.text("context"), Key: p.text("key"),
		Newest: p.text("order") == "newest", EditsOnly: !p.flag("all"),
	}
	if order := p.text("order"); order != "" && order != "newest" && order != "oldest" {
		p.reject("order", "oldest or newest")
	}
	withFiles := p.flag("files")
	if p.err != nil {
		return p.err
	}
	events, err := s.Catalog.History(c.UserContext(), query)
	if err != nil {
		return err
	}
	answer := make([]historyEvent, len(events))
	for i, event := range events {
		answer[i].Event = event
		if !withFiles || event.Kind == i18n.Saved && event.Previous != nil {
			continue
		}
		// The key or the locale may be gone by now, and then no file says anything.
		if entry, err := s.Catalog.Entry(c.UserContext(), event.Locale, event.Context, event.Key); err == nil {
			answer[i].File = entry.File
		}
	}
	return c.JSON(fiber.Map{"events": answer})
}

func (s *server) undo(c *fiber.Ctx) error {
	p := params{c: c}
	revision := p.number("revision")
	if p.err != nil {
		return p.err
	}
	events, err := s.Catalog.History(c.UserContext(), i18n.EventQuery{After: max(revision-1, 0), Limit: 1, EditsOnly: true})
	if err != nil {
		return err
	}
	if len(events) == 0 || events[0].Revision != revision {
		return i18n.ErrUnknownRevision
	}
	if _, err := s.editable(c, events[0].Locale); err != nil {
		return err
	}
	entry, err := s.Catalog.Undo(c.UserContext(), revision, caller(c).Name)
	if err != nil {
		return err
	}
	return s.sendEntry(c, entry)
}
