package i18n_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/eventlog"
	"github.com/weir/weir/internal/testenv"
)

func warm(t *testing.T, c *i18n.Catalog) *i18n.Catalog {
	t.Helper()
	_, err := c.Entry(t.Context(), "de", "", "trial")
	is(t, "loading", err, nil)
	return c
}

func onEvent(c *i18n.Catalog, listen func(i18n.Event)) {
	c.Log().Follow(func(_ context.Context, batch eventlog.Batch) error {
		for _, event := range batch.Events {
			listen(event)
		}
		return nil
	}, nil)
}

func TestServersShareLoadsAndEdits(t *testing.T) {
	t.Parallel()
	url, s := testenv.Redis(t).URL, newStore(t)
	a := warm(t, open(t, i18n.Config{Store: s, Redis: connect(t, url), Lifetime: time.Hour}))
	db := watch(s)
	b := warm(t, open(t, i18n.Config{Store: db, Redis: connect(t, url), Lifetime: time.Hour}))
	equal(t, "B's loads from the database", db.snapshots.Load(), 0)

	var tally cache.Tally
	for range 1000 {
		b.TableContext(cache.WithTally(t.Context(), &tally), "de").T("trial")
	}
	equal(t, "commands when warm", tally.Commands(), 0)
	equal(t, "queries when warm", db.snapshots.Load()+db.logReads.Load(), 0)

	events := make(chan string, 10)
	onEvent(b, func(e i18n.Event) {
		events <- fmt.Sprintf("%d %s %v %s", e.Revision, e.Kind, e.Tags, b.Table("de").T("trial"))
	})
	db.down.Store(true) // the bus alone must carry these
	save(t, a, "de", "trial", "neu")
	is(t, "Purge", a.Log().Purge(t.Context(), []string{"prices"}, nil), nil)
	equal(t, "edit", <-events, "1 edit [] neu")
	equal(t, "purge", <-events, "2 purge [prices] neu")
	_, _, err := b.Save(t.Context(), i18n.Draft{Locale: "de", Key: "trial", Text: "lost"})
	is(t, "an edit that cannot be stored", err, errDown)
}

func TestInvalidateRereadsFilesAndEditsEverywhere(t *testing.T) {
	t.Parallel()
	url, s, files := testenv.Redis(t).URL, newStore(t), shop()
	a := open(t, i18n.Config{Store: s, Redis: connect(t, url)})
	db := watch(s)
	b := warm(t, open(t, i18n.Config{Files: files, Store: db, Redis: connect(t, url)}))
	files["de.json"].Data = []byte(`{"trial": "deployed"}`)
	onEvent(b, func(i18n.Event) {}) // orders the write above before the follower's read
	is(t, "Invalidate", a.Invalidate(t.Context(), "de"), nil)
	shows(t, b, "de", "trial", "deployed")
	testenv.Eventually(t, "de is read again, and en is not", func() bool { return db.snapshots.Load() == 3 })
}

func TestASlowLoadThatRacesAnEditComesBackInNoTier(t *testing.T) {
	t.Parallel()
	url, s := testenv.Redis(t).URL, newStore(t)
	a := open(t, i18n.Config{Store: s, Redis: connect(t, url)})
	save(t, a, "de", "only", "to be reverted")
	save(t, a, "de", "trial", "old")

	db, read, release := watch(s), make(chan struct{}), make(chan struct{})
	haveRead := sync.OnceFunc(func() { close(read) }) // a load that times out is repeated
	db.afterSnapshot = func(locale string) {
		if locale == "de" {
			haveRead()
			<-release
		}
	}
	b := open(t, i18n.Config{Store: db, Redis: connect(t, url)})
	var request sync.WaitGroup
	request.Go(func() { b.Table("de") })
	<-read
	save(t, a, "de", "trial", "new")
	_, err := a.Revert(t.Context(), i18n.Draft{Locale: "de", Key: "only"})
	is(t, "Revert", err, nil)
	testenv.Eventually(t, "B has the news", func() bool { return b.Stats().Revision == 4 })
	close(release)
	request.Wait()

	for name, c := range map[string]*i18n.Catalog{"A": a, "B": b, "a new server": open(t, i18n.Config{Store: s, Redis: connect(t, url)})} {
		table := warm(t, c).Table("de")
		equal(t, name, table.T("trial")+", "+table.T("only"), "new, Only English")
	}
}

func TestEditsArriveWithoutRedis(t *testing.T) {
	t.Parallel()
	redis, s := testenv.Redis(t), newStore(t)
	redis.Kill()
	a := open(t, i18n.Config{Store: s, Redis: connect(t, redis.URL)})
	b := warm(t, open(t, i18n.Config{Store: s, Redis: connect(t, redis.URL), Lifetime: time.Hour}))
	purged := make(chan i18n.Event, 2)
	onEvent(b, func(e i18n.Event) { purged <- e })
	is(t, "Purge", a.Log().Purge(t.Context(), nil, []string{"/de/"}), nil)
	save(t, a, "de", "trial", "meanwhile")
	equal(t, "on A", a.Table("de").T("trial"), "meanwhile")
	is(t, "Close", a.Close(), nil) // as if it had crashed before publishing

	shows(t, b, "de", "trial", "meanwhile")
	equal(t, "the purge", fmt.Sprint((<-purged).Paths), "[/de/]")
}

func texts(c *i18n.Catalog) string {
	table := c.Table("de")
	return table.T("only") + ", " + table.T("trial")
}

func TestNewsAfterAGapWaitsForTheLog(t *testing.T) {
	t.Parallel()
	url, s := testenv.Redis(t).URL, newStore(t)
	silent, a := open(t, i18n.Config{Store: s}), open(t, i18n.Config{Store: s, Redis: connect(t, url)})
	db := watch(s)
	b := warm(t, open(t, i18n.Config{Store: db, Redis: connect(t, url), Lifetime: time.Hour}))

	db.down.Store(true)
	save(t, silent, "de", "only", "unannounced")
	save(t, silent, "de", "trial", "older")
	save(t, a, "de", "trial", "newer")
	save(t, a, "pl", "trial", "any news")
	testenv.Eventually(t, "B has dealt with the first news", func() bool { return db.logRefusals.Load() >= 2 })
	equal(t, "during the gap", texts(b), "Only English, 14 Tage")
	equal(t, "the reported revision", b.Stats().Revision, 0)

	db.down.Store(false)
	save(t, a, "pl", "trial", "more news")
	shows(t, b, "de", "only", "unannounced")
	equal(t, "after the gap is filled", texts(b), "unannounced, newer")
}

func TestNewsOutOfTurnIsPutInOrderWithoutTheLog(t *testing.T) {
	t.Parallel()
	url, s := testenv.Redis(t).URL, newStore(t)
	slowDB, committed, release := watch(s), make(chan struct{}), make(chan struct{})
	slowDB.afterCommit = func() {
		close(committed)
		<-release
	}
	slow, quick := open(t, i18n.Config{Store: slowDB, Redis: connect(t, url)}), open(t, i18n.Config{Store: s, Redis: connect(t, url)})
	db := watch(s)
	b := warm(t, open(t, i18n.Config{Store: db, Redis: connect(t, url), Lifetime: time.Hour}))
	revisions := make(chan int64, 2)
	onEvent(b, func(e i18n.Event) { revisions <- e.Revision })
	db.down.Store(true)

	var editor sync.WaitGroup
	editor.Go(func() {
		equal(t, "the slow edit", slow.SaveAll(t.Context(), []i18n.Draft{{Locale: "de", Key: "only", Text: "first"}}, 0), nil)
	})
	<-committed
	save(t, quick, "de", "trial", "second")
	close(release)
	editor.Wait()
	equal(t, "the order of events", [2]int64{<-revisions, <-revisions}, [2]int64{1, 2})
	equal(t, "texts", texts(b), "first, second")
	equal(t, "the reported revision", b.Stats().Revision, 2)
}

func TestAnEditThatIsStoredButCannotShowSaysSo(t *testing.T) {
	s := newStore(t)
	db := watch(s)
	a, other := open(t, i18n.Config{Store: db}), open(t, i18n.Config{Store: s})
	db.beforeCommit = func() {
		db.logDown.Store(true)
		save(t, other, "de", "only", "first")
	}
	_, _, err := a.Save(t.Context(), i18n.Draft{Locale: "de", Key: "trial", Text: "second"})
	if err == nil || !strings.Contains(err.Error(), "stored as revision 2") {
		t.Errorf("got %v", err)
	}
	equal(t, "during the gap", texts(a), "Only English, 14 Tage")
	db.logDown.Store(false)
	db.beforeCommit = func() {}
	is(t, "any later change", a.Log().Purge(t.Context(), nil, nil), nil)
	equal(t, "after it", texts(a), "first, second")
}

func TestARefreshDoesNotRunAheadOfTheLog(t *testing.T) {
	t.Parallel()
	s := newStore(t)
	db := watch(s)
	a, b := open(t, i18n.Config{Store: s}), warm(t, open(t, i18n.Config{Store: db, Lifetime: 20 * time.Millisecond}))
	db.logDown.Store(true)
	save(t, a, "en", "only", "first")
	save(t, a, "de", "trial", "second")
	testenv.Eventually(t, "B has refreshed both locales", func() bool {
		equal(t, "while the log is away", texts(b), "Only English, 14 Tage")
		return t.Failed() || db.logRefusals.Load() >= 6
	})
	db.logDown.Store(false)
	testenv.Eventually(t, "B shows both edits", func() bool { return texts(b) == "first, second" })
}

func TestUnderConcurrentEditsNoPageIsTornAndNoServerGoesBack(t *testing.T) {
	t.Parallel()
	url, s := testenv.Redis(t).URL, newStore(t)
	var servers []*i18n.Catalog
	for range 3 {
		servers = append(servers, open(t, i18n.Config{Store: s, Redis: connect(t, url), Lifetime: 20 * time.Millisecond}))
	}
	deliver := func(c *i18n.Catalog, n int) {
		text := strconv.Itoa(n)
		drafts := []i18n.Draft{{Locale: "de", Key: "trial", Text: text}, {Locale: "en", Key: "only", Text: text}}
		equal(t, "SaveAll", c.SaveAll(t.Context(), drafts, int64(n)), nil)
	}
	deliver(servers[0], 1)

	ctx, stop := context.WithCancel(t.Context())
	var readers, writers sync.WaitGroup
	for _, c := range servers {
		warm(t, c)
		readers.Go(func() {
			for last, revision := 0, int64(0); ctx.Err() == nil; time.Sleep(100 * time.Microsecond) {
				table := c.Table("de")
				n, _ := strconv.Atoi(table.T("trial"))
				if table.T("only") != table.T("trial") || n < last || table.Revision() < revision {
					t.Errorf("after %d at revision %d: %s and %s at revision %d", last, revision, table.T("trial"), table.T("only"), table.Revision())
					return
				}
				last, revision = n, table.Revision()
			}
		})
	}
	const last = 241
	for w := range 3 {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(w)))
			for n := 2 + w; n <= last; n += 3 {
				c := servers[random.IntN(3)]
				if deliver(c, n); random.IntN(10) == 0 {
					equal(t, "Invalidate", c.Invalidate(t.Context(), ""), nil)
				}
			}
		})
	}
	writers.Wait()
	for _, c := range servers {
		shows(t, c, "de", "trial", strconv.Itoa(last))
	}
	stop()
	readers.Wait()
}

func TestRollCall(t *testing.T) {
	t.Parallel()
	url, s := testenv.Redis(t).URL, newStore(t)
	a := open(t, i18n.Config{Server: "a", Store: s, Redis: connect(t, url)})
	b := open(t, i18n.Config{Server: "b", Store: s, Redis: connect(t, url)})
	save(t, a, "de", "trial", "neu")
	testenv.Eventually(t, "B reports the edit", func() bool {
		servers := a.Servers(t.Context())
		return len(servers) == 2 && servers[0].Self && servers[1].Name == "b" && servers[1].Answered && servers[1].Revision == 1
	})
	is(t, "Close", b.Close(), nil)
	testenv.Eventually(t, "B has left", func() bool { return len(a.Servers(t.Context())) == 1 })
}

func TestAServerWithAnotherDatabase(t *testing.T) {
	t.Parallel()
	redis, other := testenv.Redis(t), newStore(t)
	a := open(t, i18n.Config{Store: newStore(t), Redis: connect(t, redis.URL)})
	testenv.Eventually(t, "it is refused", func() bool {
		c, err := i18n.New(i18n.Config{Files: shop(), Store: other, Redis: connect(t, redis.URL)})
		if err == nil { // on a starved machine A may answer too late
			return c.Close() != nil
		}
		is(t, "New", err, i18n.ErrOtherDatabase)
		return true
	})
	open(t, i18n.Config{Store: other, Redis: connect(t, redis.URL+"?namespace=other")})

	redis.Kill()
	b := open(t, i18n.Config{Store: other, Redis: connect(t, redis.URL)})
	redis.Start()
	testenv.Eventually(t, "both report it", func() bool { return a.Stats().OtherDatabases > 0 && b.Stats().OtherDatabases > 0 })
}

func TestARestoreUnderARunningServer(t *testing.T) {
	t.Parallel()
	url, db, restored := testenv.Redis(t).URL, watch(newStore(t)), newStore(t)
	a := open(t, i18n.Config{Store: db, Redis: connect(t, url)})
	save(t, a, "de", "only", "gone with the restore")
	save(t, a, "de", "trial", "before")
	save(t, open(t, i18n.Config{Store: restored}), "de", "trial", "restored")

	db.store.Store(restored)
	save(t, a, "pl", "trial", "after")
	shows(t, a, "de", "trial", "restored")
	equal(t, "an edit that the backup lacks", a.Table("de").T("only"), "Only English")
	save(t, open(t, i18n.Config{Store: restored, Redis: connect(t, url)}), "de", "trial", "from another server")
	shows(t, a, "de", "trial", "from another server")
}
