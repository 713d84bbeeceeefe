package admin

import (
	"errors"
	"net/http"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/database"
)

const maxComment = 2000

// A selection is the drafts that a reviewer decides on: by key, or with the versions that were read.
type selection struct {
	Locale  string          `json:"locale"`
	Context string          `json:"context"` // of the keys
	Keys    []string        `json:"keys"`
	Drafts  []selectedDraft `json:"drafts"`
}

type selectedDraft struct {
	Context      string `json:"context"`
	Key          string `json:"key"`
	Version      *int64 `json:"version"` // of the message
	DraftVersion *int64 `json:"draft_version"`
}

// A decision is the answer to a review. Keys without a draft are no error, so that a repeated request succeeds.
type decision struct {
	Decided  int      `json:"decided"`
	NoDraft  []string `json:"no_draft"`
	Revision int64    `json:"revision"`
}

// resolve returns the selected drafts, each based on the version of its message that the reviewer has read.
func (s *server) resolve(c *fiber.Ctx, sel selection) (chosen []drafts.Draft, noDraft []string, err error) {
	locale, err := s.editable(c, sel.Locale)
	if err != nil {
		return nil, nil, err
	}
	for _, key := range sel.Keys {
		sel.Drafts = append(sel.Drafts, selectedDraft{Context: sel.Context, Key: key})
	}
	if len(sel.Drafts) == 0 {
		return nil, nil, refuse(http.StatusUnprocessableEntity, "The body needs the keys of the drafts.")
	}
	names := make([]drafts.Name, len(sel.Drafts))
	for i, wanted := range sel.Drafts {
		names[i] = drafts.Name{Locale: locale, Context: wanted.Context, Key: wanted.Key}
	}
	byName, err := s.drafts.Find(c.UserContext(), names)
	if err != nil {
		return nil, nil, err
	}
	taken := map[drafts.Name]bool{}
	for i, wanted := range sel.Drafts {
		name := names[i]
		switch d, found := byName[name]; {
		case !found:
			noDraft = append(noDraft, wanted.Key)
		case wanted.DraftVersion != nil && *wanted.DraftVersion != d.Version:
			return nil, nil, refuse(http.StatusPreconditionFailed, "Nothing was decided, since the draft of %q has changed. Read it again.", d.Key)
		case !taken[name]:
			if wanted.Version != nil {
				d.Base = *wanted.Version
			}
			taken[name], chosen = true, append(chosen, d)
		}
	}
	return chosen, noDraft, nil
}

// approveDrafts saves the drafts in one commit, so that no page shows only some of them. If deleting
// them then fails, approving them again changes no message.
func (s *server) approveDrafts(c *fiber.Ctx) error {
	var sel selection
	if err := readJSON(c, &sel); err != nil {
		return err
	}
	chosen, noDraft, err := s.resolve(c, sel)
	if err != nil {
		return err
	}
	if err := s.Catalog.SaveAll(c.UserContext(), editsOf(chosen), 0); errors.Is(err, i18n.ErrStale) {
		return refuse(http.StatusPreconditionFailed, "Nothing was approved, since someone has changed one of these messages. Read the drafts again.")
	} else if err != nil {
		return err
	}
	if err := s.drafts.Delete(c.UserContext(), chosen...); err != nil {
		return err
	}
	revision := s.Log.Position().Revision
	s.Logger.Info("drafts approved", "locale", sel.Locale, "count", len(chosen), "revision", revision, "by", caller(c).Name)
	return c.JSON(decision{len(chosen), list(noDraft), revision})
}

func (s *server) returnDrafts(c *fiber.Ctx) error {
	var body struct {
		selection
		Comment string `json:"comment"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	if utf8.RuneCountInString(body.Comment) > maxComment || !database.Storable(body.Comment) {
		return refuse(http.StatusUnprocessableEntity, "A comment is up to %d characters of text.", maxComment)
	}
	chosen, noDraft, err := s.resolve(c, body.selection)
	if err != nil {
		return err
	}
	if err := s.drafts.Return(c.UserContext(), chosen, caller(c).Name, body.Comment); err != nil {
		return err
	}
	return c.JSON(decision{len(chosen), list(noDraft), s.Log.Position().Revision})
}
