package eventlog_test

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weir/weir/internal/eventlog"
)

// A memoryStore has the log alone. Package i18n tests the log with SQL and Redis.
type memoryStore struct {
	eventlog.Store
	mu     sync.Mutex
	head   int64
	events []eventlog.Event
}

func (s *memoryStore) Head(context.Context) (eventlog.Position, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return eventlog.Position{Epoch: "e", Revision: s.head}, nil
}

func (s *memoryStore) Events(_ context.Context, q eventlog.EventQuery) ([]eventlog.Event, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.events), func(e eventlog.Event) bool { return e.Revision <= q.After }), nil
}

func TestAFollowerThatFindsTheLogPrunedDropsEverything(t *testing.T) {
	for want, kept := range map[string][]int64{
		"purge[1] purge[2] purge[3]":             {1, 2, 3},
		"purge[3] invalidate[] purge[]":          {3},
		"purge[1] purge[3] invalidate[] purge[]": {1, 3},
		"invalidate[] purge[]":                   {},
	} {
		synctest.Test(t, func(t *testing.T) {
			store := &memoryStore{}
			log, err := eventlog.Open(eventlog.Config{Store: store, Logger: slog.New(slog.DiscardHandler)})
			if err != nil {
				t.Fatal(err)
			}
			var heard []string
			log.Follow(func(_ context.Context, batch eventlog.Batch) error {
				for _, event := range batch.Events {
					heard = append(heard, fmt.Sprint(event.Kind)+fmt.Sprint(event.Tags))
				}
				return nil
			}, nil)
			store.mu.Lock()
			store.head = 3
			for _, revision := range kept {
				store.events = append(store.events, eventlog.Event{Kind: eventlog.Purged, Edit: eventlog.Edit{Revision: revision}, Tags: []string{fmt.Sprint(revision)}})
			}
			store.mu.Unlock()
			time.Sleep(time.Minute)
			log.Close()
			if got := strings.Join(heard, " "); got != want || log.Position().Revision != 3 {
				t.Errorf("got %s at %v, want %s", got, log.Position(), want)
			}
		})
	}
}

func Example() {
	log, err := eventlog.Open(eventlog.Config{})
	if err != nil {
		panic(err)
	}
	defer log.Close()
	log.Follow(func(_ context.Context, batch eventlog.Batch) error {
		fmt.Println(batch.Events[0].Kind, batch.Events[0].Tags)
		return nil
	}, nil)
	if err := log.Purge(context.Background(), []string{"prices"}, nil); err != nil {
		panic(err)
	}
	// Output: purge [prices]
}
