package admin

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/admin/drafts"
)

// The statuses that a draft gives its message.
const (
	statusDraft    i18n.Status = "draft"
	statusReturned i18n.Status = "returned"
)

func statusOf(d drafts.Draft) i18n.Status {
	if d.ReturnedBy != "" {
		return statusReturned
	}
	return statusDraft
}

// draftInfo is a draft as the API shows it, inside its message.
type draftInfo struct {
	Text       string    `json:"message"`
	Author     string    `json:"author"`
	Machine    bool      `json:"machine"`
	Version    int64     `json:"version"`
	Time       time.Time `json:"time"`
	ReturnedBy string    `json:"returned_by,omitempty"`
	Comment    string    `json:"comment,omitempty"`
	// Stale says what has changed since the draft was written: "message" or "source".
	Stale    string            `json:"stale,omitempty"`
	Problems []message.Problem `json:"problems,omitempty"`
}

// describe adds a message's draft, if d is one, with what a check says of it now.
func (s *server) describe(ctx context.Context, entry i18n.Entry, d drafts.Draft) messageInfo {
	if d.Version == 0 {
		return messageInfo{Entry: entry}
	}
	info := &draftInfo{
		Text: d.Text, Author: d.Author, Machine: d.Machine, Version: d.Version, Time: time.UnixMicro(d.Version).UTC(),
		ReturnedBy: d.ReturnedBy, Comment: d.Comment,
	}
	if d.Base != entry.Version {
		info.Stale = "message"
	} else if d.SourceHash != entry.SourceHash {
		info.Stale = "source"
	}
	var err error
	_, info.Problems, err = s.Catalog.Check(ctx, d.Edit())
	if invalid, ok := errors.AsType[*i18n.InvalidError](err); ok {
		info.Problems = invalid.Problems
	}
	entry.Statuses = append(entry.Statuses, statusOf(d))
	return messageInfo{Entry: entry, Draft: info}
}

// draftable is like editable, and refuses where a draft could never be approved.
func (s *server) draftable(c *fiber.Ctx, tag string) (string, error) {
	locale, err := s.editable(c, tag)
	if err == nil && s.Catalog.ReadOnly() {
		return "", i18n.ErrReadOnly
	}
	return locale, err
}

func (s *server) listDrafts(c *fiber.Ctx) error { return s.sendListing(c, statusDraft) }

// saveDraft takes the body and the If-Match of a save.
func (s *server) saveDraft(c *fiber.Ctx) error {
	ctx := c.UserContext()
	body, err := s.readSave(c)
	if err != nil {
		return err
	}
	if _, err := s.draftable(c, body.Locale); err != nil {
		return err
	}
	entry, err := s.entryOf(ctx, body.Draft)
	if err != nil {
		return err
	}
	m, warnings, err := s.Catalog.Check(ctx, body.Draft)
	if err != nil {
		return err
	}
	d := drafts.For(entry, m.ICU(), body.Author)
	d.Machine = body.machine
	switch {
	case d.Text == entry.Text && !slices.Contains(entry.Statuses, i18n.Outdated): // there is nothing to review
		err = s.dropDraft(ctx, entry, body.draftVersion)
	case body.IfVersion != nil && *body.IfVersion != entry.Version:
		err = i18n.ErrStale
	default:
		err = s.drafts.Put(ctx, d, body.draftVersion)
	}
	if err != nil {
		return err
	}
	return s.sendEntry(c, entry, warnings...)
}

// saveAsDrafts stores the checked changes of an import for review.
func (s *server) saveAsDrafts(ctx context.Context, changes []i18n.Draft) error {
	all := make([]drafts.Draft, len(changes))
	for i, d := range changes {
		all[i] = drafts.Draft{Locale: d.Locale, Context: d.Context, Key: d.Key, Text: d.Text, Base: *d.IfVersion, SourceHash: d.SourceHash, Author: d.Author}
	}
	return s.drafts.PutAll(ctx, all)
}

// draftsOfOthers lists what an author's import must not replace unseen. A machine's drafts are there to be replaced.
func (s *server) draftsOfOthers(author string) func(context.Context, string) ([]i18n.Edit, error) {
	return func(ctx context.Context, locale string) (held []i18n.Edit, err error) {
		all, err := s.drafts.List(ctx, locale)
		for _, d := range all {
			if d.Author != author && !d.Machine {
				held = append(held, i18n.Edit{Context: d.Context, Key: d.Key, Text: d.Text, Author: d.Author, Time: time.UnixMicro(d.Version)})
			}
		}
		return held, err
	}
}

func (s *server) deleteDraft(c *fiber.Ctx) error {
	p := params{c: c}
	name := i18n.Draft{Locale: p.required("locale"), Context: p.text("context"), Key: p.required("key")}
	var ifVersion *int64
	if p.text("draft_version") != "" {
		ifVersion = new(p.number("draft_version"))
	}
	if p.err != nil {
		return p.err
	}
	if err := s.sign(c, &name); err != nil {
		return err
	}
	entry, err := s.entryOf(c.UserContext(), name)
	if err != nil {
		return err
	}
	if err := s.dropDraft(c.UserContext(), entry, ifVersion); err != nil {
		return err
	}
	return s.sendEntry(c, entry)
}

// dropDraft deletes a message's draft, if it has one. Unless ifVersion is nil, it must be that version.
func (s *server) dropDraft(ctx context.Context, entry i18n.Entry, ifVersion *int64) error {
	d, err := s.drafts.Get(ctx, entry.Locale, entry.Context, entry.Key)
	switch {
	case err != nil || d.Version == 0:
		return err
	case ifVersion != nil && *ifVersion != d.Version:
		return drafts.ErrStale
	}
	return s.drafts.Delete(ctx, d)
}

// entryOf returns the message that d names, which is empty if no file has its key yet.
func (s *server) entryOf(ctx context.Context, d i18n.Draft) (i18n.Entry, error) {
	entry, err := s.Catalog.Entry(ctx, d.Locale, d.Context, d.Key)
	if errors.Is(err, i18n.ErrUnknownKey) {
		return i18n.Entry{Locale: d.Locale, Context: d.Context, Key: d.Key, Statuses: []i18n.Status{i18n.Missing}}, nil
	}
	return entry, err
}

// editsOf returns the edits that would publish the drafts.
func editsOf(all []drafts.Draft) []i18n.Draft {
	edits := make([]i18n.Draft, len(all))
	for i, d := range all {
		edits[i] = d.Edit()
	}
	return edits
}
