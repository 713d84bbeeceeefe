package admin

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/drafts"
)

var filters = []i18n.Status{"", i18n.Missing, i18n.Edited, i18n.Outdated, i18n.Invalid, i18n.Merged, i18n.Conflict, statusDraft, statusReturned}

type messageName struct{ locale, context, key string }

func indexDrafts(all []drafts.Draft) map[messageName]drafts.Draft {
	byName := make(map[messageName]drafts.Draft, len(all))
	for _, d := range all {
		byName[messageName{d.Locale, d.Context, d.Key}] = d
	}
	return byName
}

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
	stored, err := s.draftsFor(ctx, &query)
	if err != nil {
		return err
	}
	listing, err := s.Catalog.ListWith(ctx, query, editsOf(stored))
	if err != nil {
		return err
	}
	byName, messages := indexDrafts(stored), make([]messageInfo, len(listing.Entries))
	for i, entry := range listing.Entries {
		messages[i] = s.describe(ctx, entry, byName[messageName{entry.Locale, entry.Context, entry.Key}])
	}
	if query.Key != "" && listing.Total == 1 && len(messages) == 1 {
		setVersion(c, messages[0].Entry)
	}
	return c.JSON(fiber.Map{"messages": messages, "total": listing.Total})
}

// draftsFor returns the drafts that a query may list, and turns a status of drafts into what the catalog understands.
// While the database is down, messages can still be read without their drafts.
func (s *server) draftsFor(ctx context.Context, query *i18n.Query) ([]drafts.Draft, error) {
	status := query.Status
	if query.OnlyDrafts = status == statusDraft || status == statusReturned; !query.OnlyDrafts && s.Log.ReadsFail() {
		return nil, nil
	}
	stored, err := s.drafts.List(ctx, query.Locale)
	if query.OnlyDrafts {
		query.Status, stored = "", slices.DeleteFunc(stored, func(d drafts.Draft) bool { return statusOf(d) != status })
	}
	return stored, err
}
