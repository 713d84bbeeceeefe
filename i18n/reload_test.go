package i18n_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
)

func readFiles(t *testing.T, folder fstest.MapFS) *i18n.Files {
	t.Helper()
	files, err := i18n.ReadFiles(i18n.Config{Files: folder}, nil)
	is(t, "ReadFiles", err, nil)
	return files
}

func TestOldTablesKeepTheirFilesAndGetNewEdits(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t)})
	old := c.Use(readFiles(t, shop()))
	next := readFiles(t, folder("en.json", `{"trial": "30 days", "only": "New"}`, "de.json", `{"trial": "30 Tage"}`))
	equal(t, "after reading", c.Table("de").T("trial"), "14 Tage")
	current := c.Use(next)
	equal(t, "the same files again", c.Use(next), current)

	save(t, c, "de", "only", "edited")
	for tables, want := range map[*i18n.Tables]string{old: "14 Tage edited", current: "30 Tage edited"} {
		table := tables.Table(t.Context(), "de")
		equal(t, "texts", table.T("trial")+" "+table.T("only"), want)
	}
	equal(t, "a locale that the new files lack", old.Table(t.Context(), "pl").T("trial"), "14 dni")
	equal(t, "the files alone", next.Table("de").T("only"), "New")
}

func TestAFailedInvalidationChangesNoServer(t *testing.T) {
	t.Parallel()
	url, db := testenv.Redis(t).URL, newStore(t)
	type server struct {
		*i18n.Catalog
		broken  atomic.Bool
		reloads atomic.Int64
	}
	start := func(name string) *server {
		s := &server{}
		var err error
		s.Catalog, err = i18n.NewHosted(i18n.Config{Files: shop(), Server: name, Store: db, Redis: connect(t, url)}, i18n.Host{
			Files: readFiles(t, shop()),
			Reload: func(context.Context) error {
				if s.reloads.Add(1); s.broken.Load() {
					return errors.New("views/home.html:3: broken")
				}
				return nil
			},
		})
		is(t, "NewHosted", err, nil)
		t.Cleanup(func() { _ = s.Close() })
		return s
	}
	a, b := start("a"), start("b")
	reported := func(want string) {
		t.Helper()
		testenv.Eventually(t, "B hears of A's reload error "+want, func() bool {
			servers := b.Servers(t.Context())
			return len(servers) == 2 && servers[1].ReloadError == want && servers[0].ReloadError == ""
		})
	}

	a.broken.Store(true)
	if _, refused := errors.AsType[*i18n.ReloadError](a.Invalidate(t.Context(), "")); !refused {
		t.Error("the invalidation was not refused")
	}
	reported("views/home.html:3: broken")
	history, err := b.History(t.Context(), i18n.EventQuery{})
	is(t, "History", err, nil)
	equal(t, "events", len(history), 0)
	equal(t, "B's reloads", b.reloads.Load(), 0)

	a.broken.Store(false)
	is(t, "Invalidate", a.Invalidate(t.Context(), ""), nil)
	testenv.Eventually(t, "B reloads", func() bool { return b.reloads.Load() == 1 })
	reported("")
}

func TestAnEditThatNoLongerFitsGivesWayToTheFile(t *testing.T) {
	for _, tc := range []struct{ locale, edit, source, translation, want string }{
		{"de", "Servus {name}", "Hello {user}", "Hallo {user}", "Hallo Bo"},
		{"en", "Hi {name}", "Hello {user}", "Hallo {user}", "Hello Bo"},
		{"de", "<b>Servus</b>", "Hello", "Hallo", "Hallo"},
		{"de", "Servus {name}", "Hello {user}", "", "Hello Bo"},
	} {
		release := func(source, translation string) fstest.MapFS {
			return folder("en.json", `{"hello": "`+source+`"}`, "de.json", `{"hello": "`+translation+`"}`)
		}
		db, before, after := newStore(t), release("<b>Hello</b> {name}", "<b>Hallo</b> {name}"), release(tc.source, tc.translation)
		c := open(t, i18n.Config{Files: before, Store: db})
		save(t, c, tc.locale, "hello", tc.edit)
		edited := c.Table(tc.locale).Lookup("", "hello")
		c.Use(readFiles(t, after))
		for _, c := range []*i18n.Catalog{c, open(t, i18n.Config{Files: after, Store: db})} {
			if got := statuses(t, c, tc.locale, "hello"); !strings.Contains(got, "edited") || !strings.Contains(got, "invalid") {
				t.Errorf("%s: the statuses are %s", tc.edit, got)
			}
			equal(t, tc.edit, c.Table(tc.locale).T("hello", "user", "Bo"), tc.want)
		}
		c.Use(readFiles(t, before))
		equal(t, "after a rollback", c.Table(tc.locale).Lookup("", "hello"), edited)
	}
}

func TestAReloadKeepsTheMessagesOfUnchangedFilesAndEdits(t *testing.T) {
	files := shop()
	c := open(t, i18n.Config{Files: files, Store: newStore(t)})
	save(t, c, "de", "only", "edited")
	before := c.Table("de")
	is(t, "Reload", c.Reload(t.Context()), nil)
	equal(t, "the table, when no file changed", c.Table("de"), before)

	files["pl.json"].Data = []byte(`{"trial": "dwa tygodnie"}`)
	is(t, "Invalidate", c.Invalidate(t.Context(), ""), nil)
	equal(t, "the changed file", c.Table("pl").T("trial"), "dwa tygodnie")
	for _, key := range []string{"hello", "only", "seats"} {
		equal(t, key, c.Table("de").Lookup("", key), before.Lookup("", key))
	}
}
