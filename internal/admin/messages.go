package admin

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

var filters = []i18n.Status{"", i18n.Missing, i18n.Edited, i18n.Outdated, i18n.Invalid, i18n.Merged, i18n.Conflict}

func (s *server) listMessages(c *fiber.Ctx) error {
	p := params{c: c}
	query := i18n.Query{
		Locale: p.text("locale"), Context: p.text("context"), Key: p.text("key"), Search: p.text("search"),
		Status: i18n.Status(p.text("status")), Offset: int(p.number("offset")), Limit: p.limit(),
	}
	if !slices.Contains(filters, query.Status) {
		p.reject("status", fmt.Sprint("one of ", filters[1:]))
	}
	if p.err != nil {
		return p.err
	}
	listing, err := s.Catalog.List(c.UserContext(), query)
	if err != nil {
		return err
	}
	if query.Key != "" && listing.Total == 1 && len(listing.Entries) == 1 {
		setVersion(c, listing.Entries[0])
	}
	return c.JSON(listing)
}

// readDraft reads the body of a save or a check.
func readDraft(c *fiber.Ctx) (i18n.Draft, error) {
	var body struct {
		i18n.Entry         // so that a listed message can be sent back as it is
		Message    *string `json:"message"`
		Syntax     string  `json:"syntax"`
	}
	if err := readJSON(c, &body); err != nil {
		return i18n.Draft{}, err
	}
	if body.Locale == "" || body.Key == "" || body.Message == nil {
		return i18n.Draft{}, refuse(http.StatusUnprocessableEntity, "The body needs a locale, a key and a message.")
	}
	return i18n.Draft{Locale: body.Locale, Context: body.Context, Key: body.Key, Syntax: body.Syntax, Text: *body.Message}, nil
}

// sign makes a draft the caller's, on the condition that If-Match sets.
func (s *server) sign(c *fiber.Ctx, draft *i18n.Draft) (err error) {
	if draft.Locale, err = s.editable(c, draft.Locale); err != nil {
		return err
	}
	draft.Author = caller(c).Name
	if tag := c.Get(fiber.HeaderIfMatch); tag != "" && tag != "*" {
		// A proxy that compresses marks the tag as weak.
		version, err := strconv.ParseInt(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`), 10, 64)
		if err != nil {
			return refuse(http.StatusPreconditionFailed, `If-Match takes the message's version, such as "12".`)
		}
		draft.IfVersion = &version
	}
	return nil
}

func setVersion(c *fiber.Ctx, entry i18n.Entry) {
	c.Set(fiber.HeaderETag, fmt.Sprintf(`"%d"`, entry.Version))
}

type savedEntry struct {
	i18n.Entry
	Warnings []message.Problem `json:"warnings,omitempty"`
}

func sendEntry(c *fiber.Ctx, entry i18n.Entry, warnings ...message.Problem) error {
	setVersion(c, entry)
	return c.JSON(savedEntry{entry, warnings})
}

func (s *server) saveMessage(c *fiber.Ctx) error {
	draft, err := readDraft(c)
	if err != nil {
		return err
	}
	if err := s.sign(c, &draft); err != nil {
		return err
	}
	entry, warnings, err := s.Catalog.Save(c.UserContext(), draft)
	if err != nil {
		return err
	}
	return sendEntry(c, entry, warnings...)
}

func (s *server) revertMessage(c *fiber.Ctx) error {
	p := params{c: c}
	draft := i18n.Draft{Locale: p.required("locale"), Context: p.text("context"), Key: p.required("key")}
	if p.err != nil {
		return p.err
	}
	if err := s.sign(c, &draft); err != nil {
		return err
	}
	entry, err := s.Catalog.Revert(c.UserContext(), draft)
	if err != nil {
		return err
	}
	return sendEntry(c, entry)
}

type verdict struct {
	Valid    bool              `json:"valid"`
	Problems []message.Problem `json:"problems"`
	Previews []sample          `json:"previews"`
}

// checkMessage answers 200 for an invalid message too: being asked about one is no error.
func (s *server) checkMessage(c *fiber.Ctx) error {
	draft, err := readDraft(c)
	if err != nil {
		return err
	}
	m, warnings, err := s.Catalog.Check(c.UserContext(), draft)
	if invalid, ok := errors.AsType[*i18n.InvalidError](err); ok {
		return c.JSON(verdict{Problems: invalid.Problems, Previews: []sample{}})
	}
	if err != nil {
		return err
	}
	return c.JSON(verdict{Valid: true, Problems: list(warnings), Previews: list(samples(m))})
}
