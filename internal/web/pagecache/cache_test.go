package pagecache

import (
	"errors"
	"fmt"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var home = Key{ID: "/en/", Version: 1}

// bubble runs test with a cache and a fake clock.
func bubble(t *testing.T, cfg Config, test func(c *Cache[string])) {
	synctest.Test(t, func(t *testing.T) {
		c, err := New[string](cfg)
		if err != nil {
			t.Fatal(err)
		}
		defer c.Close()
		test(c)
	})
}

func page(text string, tags ...string) func(*Entry[string]) (Page[string], error) {
	return func(*Entry[string]) (Page[string], error) {
		return Page[string]{Value: text, Size: 4096, Expires: time.Now().Add(time.Minute), Tags: tags}, nil
	}
}

func always(string) bool { return true }

func never(string) bool { return false }

func failing(*Entry[string]) (Page[string], error) { return Page[string]{}, errors.New("down") }

func TestConcurrentMissesShareOnlyPublicPages(t *testing.T) {
	for lifetime, want := range map[time.Duration]int{time.Minute: 1, 0: 10} {
		bubble(t, Config{}, func(c *Cache[string]) {
			var renders atomic.Int64
			var seen sync.Map
			var wg sync.WaitGroup
			for range 10 {
				wg.Go(func() {
					e, _, _ := c.Fill(home, always, func(*Entry[string]) (Page[string], error) {
						time.Sleep(time.Second)
						p := Page[string]{Value: fmt.Sprint(renders.Add(1))}
						if lifetime > 0 {
							p.Expires = time.Now().Add(lifetime)
						}
						return p, nil
					})
					seen.Store(e.Value, true)
				})
			}
			wg.Wait()
			distinct := 0
			for range seen.Range {
				distinct++
			}
			if kept := c.Lookup(home.ID, always) != nil; int(renders.Load()) != want || distinct != want || kept != (lifetime > 0) {
				t.Errorf("lifetime %v: %d renders, %d pages, kept %t", lifetime, renders.Load(), distinct, kept)
			}
		})
	}
}

func TestStaleCopiesOnlyStandIn(t *testing.T) {
	bubble(t, Config{}, func(c *Cache[string]) {
		_, _, _ = c.Fill(home, always, page("old"))
		time.Sleep(time.Minute)
		if c.Lookup(home.ID, always) != nil {
			t.Error("an expired page is fresh")
		}
		if e, source, err := c.Fill(home, always, failing); e.Value != "old" || source != Stale || err == nil {
			t.Errorf("a failed render gave %q, %v, %v", e.Value, source, err)
		}
		time.Sleep(maxStale)
		if _, source, _ := c.Fill(home, always, failing); source == Stale {
			t.Error("a copy stands in for ever")
		}
		if e, _, _ := c.Fill(home, always, page("new")); e.Value != "new" {
			t.Errorf("after recovery: %q", e.Value)
		}
	})
}

func TestAnOutdatedPageStandsInForADay(t *testing.T) {
	bubble(t, Config{}, func(c *Cache[string]) {
		_, _, _ = c.Fill(home, always, func(*Entry[string]) (Page[string], error) {
			return Page[string]{Value: "old", Expires: time.Now().AddDate(100, 0, 0)}, nil
		})
		for _, want := range []Source{Stale, Stale, Built} {
			var offered string
			_, source, _ := c.Fill(home, never, func(outdated *Entry[string]) (Page[string], error) {
				offered = outdated.Value
				return failing(nil)
			})
			if source != want || offered != "old" {
				t.Errorf("source %v, want %v; the build was offered %q", source, want, offered)
			}
			time.Sleep(maxStale / 2)
		}
	})
}

func TestPurge(t *testing.T) {
	bubble(t, Config{}, func(c *Cache[string]) {
		other, racing := Key{ID: "other"}, Key{ID: "racing"}
		_, _, _ = c.Fill(home, always, page("old", "prices"))
		_, _, _ = c.Fill(other, always, page("other", "news"))
		_, _, _ = c.Fill(racing, always, func(*Entry[string]) (Page[string], error) {
			c.Purge("prices")
			return page("old", "prices")(nil)
		})
		for key, want := range map[Key]bool{home: false, racing: false, other: true} {
			if _, source, _ := c.Fill(key, always, failing); (source != Built) != want {
				t.Errorf("%s: source %v after the purge", key.ID, source)
			}
		}
		c.Purge("news")
		for i := range maxPurgedTags {
			c.Purge(strconv.Itoa(i))
		}
		if ok := c.Lookup(other.ID, always) != nil; ok || len(c.purges.byTag) > maxPurgedTags {
			t.Errorf("with a full log: found %t, %d tags", ok, len(c.purges.byTag))
		}
	})
}

func TestMemoryIsBounded(t *testing.T) {
	const limit = 1 << 20
	bubble(t, Config{MaxBytes: limit}, func(c *Cache[string]) {
		for i := range 2000 {
			_, _, _ = c.Fill(Key{ID: strconv.Itoa(i)}, always, page("text"))
		}
		kept := 0
		for i := range 2000 {
			if c.Lookup(strconv.Itoa(i), always) != nil {
				kept++
			}
		}
		if bytes := c.Stats().Bytes; kept == 0 || kept*4096 > limit || bytes > limit || bytes < limit/2 {
			t.Errorf("%d pages in %d bytes", kept, bytes)
		}
	})
}
