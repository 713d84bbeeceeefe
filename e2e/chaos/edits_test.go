//go:build unix

package chaos

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

// A member is a server with a network of its own, and all that its page has shown.
type member struct {
	*fleet.Server
	redis, database *testenv.Link
	alive           sync.Mutex // held while it is looked at, and while it restarts
	lives           [][][]string
}

func (m *member) look() {
	m.alive.Lock()
	defer m.alive.Unlock()
	if texts, err := m.Page("de"); err == nil {
		m.lives[len(m.lives)-1] = append(m.lives[len(m.lives)-1], texts)
	}
}

func (m *member) crash() {
	m.alive.Lock()
	defer m.alive.Unlock()
	m.Kill()
	m.Start()
	m.lives = append(m.lives, nil)
}

func TestRandomEditsKillsAndReconnects(t *testing.T) {
	t.Parallel()
	redis, database := testenv.Redis(t), testenv.Postgres(t)
	members := make([]*member, 3)
	for i := range members {
		m := &member{redis: testenv.NewLink(t, redis.Addr), lives: make([][][]string, 1)}
		var url string
		url, m.database = fleet.LinkedPostgres(t, database)
		m.Server = weir.Serve(t, "--redis", "redis://"+m.redis.Addr, "--database", url, "--cache-lifetime", cacheLifetime)
		members[i] = m
	}
	stopLooking := fleet.Load(150, func(n int) error { members[n%3].look(); return nil })
	defer stopLooking()
	edits := startEditing(t, members)

	random := rand.New(rand.NewPCG(1, 2))
	for step, mishaps := 0, min(randomEdits/30, 100); step < mishaps; step++ {
		testenv.Eventually(t, "edits go on", func() bool { return edits.count.Load() >= int64(step*randomEdits/mishaps) })
		m := members[random.IntN(3)]
		mishap := []func(){m.crash, m.redis.Reset, m.database.Reset, m.redis.Cut, m.redis.Mend, m.crash, func() { redis.Kill(); redis.Start() }}
		mishap[(step+random.IntN(2))%len(mishap)]()
	}
	testenv.Eventually(t, "all edits are made", func() bool { return edits.count.Load() >= randomEdits })
	edits.Wait()
	for _, m := range members {
		m.redis.Mend()
	}

	history := members[0].History()
	pages, revisions := replay(t, history)
	edits.acknowledged.Range(func(text, _ any) bool {
		if revisions[text.(string)] == 0 {
			t.Errorf("the acknowledged edit %q is not in the history", text)
		}
		return true
	})
	within(t, 5*time.Second, "all servers converge", func() bool {
		return !slices.ContainsFunc(members, func(m *member) bool {
			texts, _ := m.Page("de")
			return !slices.Equal(texts, pages[len(history)]) || m.Stats().Catalog.Revision != int64(len(history))
		})
	})
	stopLooking()
	for _, m := range members {
		checkOnlyForwards(t, m, pages, revisions)
	}
}

type editing struct {
	sync.WaitGroup
	count        atomic.Int64
	acknowledged sync.Map // of texts
}

// startEditing makes edits, each with a text of its own, until enough have been acknowledged.
func startEditing(t *testing.T, members []*member) *editing {
	e := new(editing)
	for editor := range uint64(4) {
		e.Go(func() {
			random := rand.New(rand.NewPCG(3, editor))
			for n := 0; e.count.Load() < randomEdits && t.Context().Err() == nil; n++ {
				text := fmt.Sprint("edit ", editor, "-", n)
				if members[random.IntN(len(members))].Edit(fleet.Key(random.IntN(fleet.Keys)), text) == nil {
					e.acknowledged.Store(text, true)
					e.count.Add(1)
				}
			}
		})
	}
	return e
}

// replay returns the German page at each revision of the history, and the revision of each text.
func replay(t *testing.T, history []i18n.Event) (pages [][]string, revisions map[string]int) {
	latest, revisions := map[string]string{}, map[string]int{"file": 0}
	pages = [][]string{slices.Repeat([]string{"file"}, fleet.Keys)}
	for i, event := range history {
		if event.Revision != int64(i+1) || revisions[event.Text] != 0 {
			t.Fatalf("the history has a gap or a repeat at %+v", event)
		}
		latest[event.Key], revisions[event.Text] = event.Text, i+1
		page := make([]string, fleet.Keys)
		for k := range page {
			page[k] = cmp.Or(latest[fleet.Key(k)], "file")
		}
		pages = append(pages, page)
	}
	return pages, revisions
}

// checkOnlyForwards requires that each page of the member was that of one revision, and never of an older one than the last.
func checkOnlyForwards(t *testing.T, m *member, pages [][]string, revisions map[string]int) {
	looks := 0
	for _, life := range m.lives {
		reached := 0
		for _, page := range life {
			newest := 0
			for _, text := range page {
				newest = max(newest, revisions[text])
			}
			if newest < reached || !slices.Equal(page, pages[newest]) {
				t.Fatalf("after revision %d, %s showed\n%q\nwhere revision %d has\n%q", reached, m.Addr, page, newest, pages[newest])
			}
			reached = newest
			looks++
		}
	}
	t.Logf("%s: %d pages in %d lives, of %d revisions", m.Addr, looks, len(m.lives), len(revisions)-1)
	if looks == 0 {
		t.Error("its page was never seen")
	}
}
