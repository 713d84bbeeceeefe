package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/database"
)

var filters = []i18n.Status{"", i18n.Missing, i18n.Edited, i18n.Outdated, i18n.Invalid, i18n.Merged, i18n.Conflict, statusDraft, statusReturned}

func (s *server) listMessages(c *fiber.Ctx) error { return s.sendListing(c, "") }

// sendListing answers with a page of messages, by default those that have the status.
func (s *server) sendListing(c *fiber.Ctx, status i18n.Status) (err error) {
	p := params{c: c}
	query := i18n.Query{
		Locale: p.text("locale"), Context: p.text("context"), Key: p.text("key"), Search: p.text("search"),
		Status: cmp.Or(i18n.Status(p.text("status")), status), Offset: int(p.number("offset")), Limit: p.limit(),
	}
	if !slices.Contains(filters, query.Status) {
		p.reject("status", fmt.Sprint("one of ", filters[1:]))
	}
	if p.err != nil {
		return p.err
	}
	if query.Locale != "" {
		if query.Locale, err = s.offered(c, query.Locale); err != nil {
			return err
		}
	}
	ctx := c.UserContext()
	filter := drafts.Filter{Locale: query.Locale, Key: query.Key, Waiting: query.Status == statusDraft, Returned: query.Status == statusReturned}
	if query.OnlyDrafts = filter.Waiting || filter.Returned; query.OnlyDrafts {
		query.Status = ""
	}
	var outlines []i18n.Draft
	// While the database is down, messages can still be read without their drafts.
	if database.Storable(query.Key) && (query.OnlyDrafts || !s.Log.ReadsFail()) {
		if outlines, err = s.drafts.Outlines(ctx, filter, query.Search != ""); err != nil {
			return err
		}
	}
	listing, err := s.Catalog.ListWith(ctx, query, outlines)
	if err != nil {
		return err
	}
	messages, err := s.describeAll(ctx, listing.Entries, len(outlines) > 0)
	if err != nil {
		return err
	}
	if query.Key != "" && listing.Total == 1 && len(messages) == 1 {
		setVersion(c, messages[0].Entry)
	}
	return c.JSON(fiber.Map{"messages": messages, "total": listing.Total})
}

func (s *server) describeAll(ctx context.Context, entries []i18n.Entry, withDrafts bool) (messages []messageInfo, err error) {
	names := make([]drafts.Name, len(entries))
	for i, entry := range entries {
		names[i] = drafts.Name{Locale: entry.Locale, Context: entry.Context, Key: entry.Key}
	}
	var byName map[drafts.Name]drafts.Draft
	if withDrafts {
		if byName, err = s.drafts.Find(ctx, names); err != nil {
			return nil, err
		}
	}
	messages = make([]messageInfo, len(entries))
	for i, entry := range entries {
		messages[i] = s.describe(ctx, entry, byName[names[i]])
	}
	return messages, nil
}
