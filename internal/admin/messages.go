package admin

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/admin/drafts"
)

// messageInfo is a message as the API shows it.
type messageInfo struct {
	i18n.Entry
	Draft    *draftInfo        `json:"draft,omitempty"`
	Warnings []message.Problem `json:"warnings,omitempty"` // of the save that this answers
}

// saveBody is the body of a save or a check.
type saveBody struct {
	i18n.Draft
	draftVersion *int64 // of the draft that the author saw, or 0 for none
	machine      bool   // the text is the machine's suggestion, unchanged
}

func readSaveBody(c *fiber.Ctx) (saveBody, error) {
	var body struct {
		messageInfo          // so that a listed message can be sent back as it is
		Message      *string `json:"message"`
		Syntax       string  `json:"syntax"`
		DraftVersion *int64  `json:"draft_version"`
		Machine      bool    `json:"machine"`
	}
	if err := readJSON(c, &body); err != nil {
		return saveBody{}, err
	}
	if body.Locale == "" || body.Key == "" || body.Message == nil {
		return saveBody{}, refuse(http.StatusUnprocessableEntity, "The body needs a locale, a key and a message.")
	}
	draft := i18n.Draft{Locale: body.Locale, Context: body.Context, Key: body.Key, Syntax: body.Syntax, Text: *body.Message}
	return saveBody{draft, body.DraftVersion, body.Machine}, nil
}

// readSave reads a body and signs it.
func (s *server) readSave(c *fiber.Ctx) (saveBody, error) {
	body, err := readSaveBody(c)
	if err == nil {
		err = s.sign(c, &body.Draft)
	}
	return body, err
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

func (s *server) sendEntry(c *fiber.Ctx, entry i18n.Entry, warnings ...message.Problem) error {
	d, err := s.drafts.Get(c.UserContext(), entry.Locale, entry.Context, entry.Key)
	if err != nil {
		return err
	}
	info := s.describe(c.UserContext(), entry, d)
	info.Warnings = warnings
	setVersion(c, entry)
	return c.JSON(info)
}

func (s *server) saveMessage(c *fiber.Ctx) error {
	if !caller(c).MayPublish() {
		return s.saveDraft(c)
	}
	body, err := s.readSave(c)
	if err != nil {
		return err
	}
	entry, warnings, err := s.Catalog.Save(c.UserContext(), body.Draft)
	if err != nil {
		return err
	}
	// The save settles the draft that its author was looking at, and no later one.
	if seen := body.draftVersion; seen != nil && *seen != 0 {
		if err := s.dropDraft(c.UserContext(), entry, seen); err != nil && !errors.Is(err, drafts.ErrStale) {
			return err
		}
	}
	return s.sendEntry(c, entry, warnings...)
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
	return s.sendEntry(c, entry)
}

type verdict struct {
	Valid    bool              `json:"valid"`
	Problems []message.Problem `json:"problems"`
	Previews []sample          `json:"previews"`
}

// checkMessage answers 200 for an invalid message too: being asked about one is no error.
func (s *server) checkMessage(c *fiber.Ctx) error {
	body, err := readSaveBody(c)
	if err != nil {
		return err
	}
	m, warnings, err := s.Catalog.Check(c.UserContext(), body.Draft)
	if invalid, ok := errors.AsType[*i18n.InvalidError](err); ok {
		return c.JSON(verdict{Problems: invalid.Problems, Previews: []sample{}})
	}
	if err != nil {
		return err
	}
	return c.JSON(verdict{Valid: true, Problems: list(warnings), Previews: list(samples(m))})
}
