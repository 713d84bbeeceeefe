package store_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv/storetest"
)

func save(locale, key, text string) i18n.Change {
	return i18n.Change{Event: i18n.Event{Kind: i18n.Saved, Edit: i18n.Edit{Locale: locale, Key: key, Text: text}}}
}

func revert(locale, key string) i18n.Change {
	return i18n.Change{Event: i18n.Event{Kind: i18n.Reverted, Edit: i18n.Edit{Locale: locale, Key: key}}}
}

// story uses every field and kind of event. It logs six.
func story() []i18n.Change {
	full := i18n.Change{Order: 7, Event: i18n.Event{Kind: i18n.Saved, Edit: i18n.Edit{
		Locale: "pl", Context: "menu", Key: "a", Syntax: "i18next", Text: "żaba '%s' \"$1\"", Author: "hook", SourceHash: "s", FileHash: "f"}}}
	return []i18n.Change{
		save("de", "a", "eins"), save("de", "a", "007"), full, revert("de", "never edited"), revert("de", "a"),
		{Event: i18n.Event{Kind: i18n.Purged, Tags: []string{"t"}, Paths: []string{"/p"}}},
		save("de", "b", ""),
	}
}

func TestLog(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		events := append(must(s.Commit(ctx, story()[:1])), must(s.Commit(ctx, story()[1:]))...)
		if read := must(s.Events(ctx, i18n.EventQuery{})); !reflect.DeepEqual(read, events) {
			t.Fatalf("committed\n%+v\nread\n%+v", events, read)
		}
		if events[0].Previous != nil || *events[1].Previous != events[0].Edit || *events[3].Previous != events[1].Edit {
			t.Errorf("wrong predecessors in %+v", events)
		}
		if got := must(s.Snapshot(ctx, "de")); got.Position != must(s.Head(ctx)) || got.Revision != 6 || !slices.Equal(got.Edits, []i18n.Edit{events[5].Edit}) {
			t.Errorf("snapshot %+v", got)
		}
		for q, want := range map[i18n.EventQuery][]int64{
			{After: 2, Before: 5}:       {3, 4},
			{Locale: "de"}:              {1, 2, 4, 6},
			{Key: "a"}:                  {1, 2, 4},
			{Key: "a", Context: "menu"}: {3},
			{EditsOnly: true, After: 3}: {4, 6},
			{Newest: true, Limit: 2}:    {6, 5},
			{Locale: "\x00"}:            nil,
		} {
			var got []int64
			for _, e := range must(s.Events(ctx, q)) {
				got = append(got, e.Revision)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%+v: got %v, want %v", q, got, want)
			}
		}
	})
}

func TestCommitIsAllOrNothing(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		first := save("de", "k", "first")
		first.IfVersion = new(int64(0))
		must(s.Commit(ctx, []i18n.Change{first}))
		for _, bad := range []struct {
			change i18n.Change
			want   error
		}{{first, i18n.ErrStale}, {save("de", "k", "a\x00b"), store.ErrText}, {save("de", "\xff", ""), store.ErrText}} {
			if _, err := s.Commit(ctx, []i18n.Change{save("de", "other", "x"), bad.change}); !errors.Is(err, bad.want) {
				t.Errorf("got %v, want %v", err, bad.want)
			}
		}
		if got := must(s.Snapshot(ctx, "de")); got.Revision != 1 || len(got.Edits) != 1 {
			t.Errorf("failed commits left %+v", got)
		}
	})
}

func TestHighestOrderWins(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		for i, step := range []struct {
			change i18n.Change
			order  int64
			logged int
		}{
			{save("de", "k", "five"), 5, 1}, {save("de", "k", "four"), 4, 0}, {save("de", "k", "by hand"), 0, 1},
			{save("de", "k", "five"), 5, 0}, {revert("de", "k"), 0, 1}, {save("de", "k", "four"), 4, 0},
			{save("pl", "k", "four"), 4, 1}, {save("de", "k", "six"), 6, 1},
		} {
			step.change.Order = step.order
			if got := must(s.Commit(t.Context(), []i18n.Change{step.change})); len(got) != step.logged {
				t.Errorf("step %d logged %+v", i, got)
			}
		}
	})
}

func TestLargeImportWithLongKeys(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		var paragraph string // gettext's keys are source texts
		for range 400 {
			paragraph += rand.Text()
		}
		changes := []i18n.Change{save("de", paragraph, "v")}
		for i := range 599 {
			changes = append(changes, save("de", strconv.Itoa(i), "v"))
		}
		must(s.Commit(ctx, changes))
		for i, e := range must(s.Commit(ctx, changes)) {
			if e.Previous == nil || e.Previous.Revision != int64(i+1) {
				t.Fatalf("event %d follows %+v", i, e.Previous)
			}
		}
		if got := must(s.Snapshot(ctx, "de")); got.Revision != 1200 || len(got.Edits) != 600 || got.Edits[0].Key != paragraph {
			t.Errorf("revision %d, %d edits", got.Revision, len(got.Edits))
		}
	})
}

func TestRevisionsAppearInOrderWithoutGaps(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		const writers, each = 4, 15
		ctx, reader := t.Context(), storetest.Open(t, config)
		var wg sync.WaitGroup
		defer wg.Wait()
		for w := range writers {
			s := storetest.Open(t, config)
			wg.Go(func() {
				for i := range each {
					must(s.Commit(ctx, []i18n.Change{save("de", fmt.Sprint(w, "-", i), "v")}))
				}
			})
		}
		for seen := int64(0); seen < writers*each; {
			if got := must(reader.Snapshot(ctx, "de")); int64(len(got.Edits)) != got.Revision {
				t.Fatalf("%d edits at revision %d", len(got.Edits), got.Revision)
			}
			for _, e := range must(reader.Events(ctx, i18n.EventQuery{After: seen})) {
				if seen++; e.Revision != seen {
					t.Fatalf("revision %d came in place of %d", e.Revision, seen)
				}
			}
		}
	})
}

func TestRivalEditsHaveOneWinner(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		var wg sync.WaitGroup
		for i := range 60 { // most share a transaction, in which a loser must leave no trace
			wg.Go(func() {
				contested := save("de", fmt.Sprint("contested ", i%3), "v")
				contested.IfVersion = new(int64(0))
				if _, err := s.Commit(ctx, []i18n.Change{save("de", fmt.Sprint("own ", i), "v"), contested}); err != nil && !errors.Is(err, i18n.ErrStale) {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		if got := must(s.Snapshot(ctx, "de")); got.Revision != 6 || len(got.Edits) != 6 {
			t.Errorf("%d edits at revision %d", len(got.Edits), got.Revision)
		}
	})
}
