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

func page(text string, tags ...string) func() (Page[string], error) {
	return func() (Page[string], error) {
		return Page[string]{Value: text, Size: 4096, Lifetime: time.Minute, Tags: tags}, nil
	}
}

func failing() (Page[string], error) { return Page[string]{}, errors.New("down") }

func TestConcurrentMissesShareOnlyPublicPages(t *testing.T) {
	for lifetime, want := range map[time.Duration]int{time.Minute: 1, 0: 10} {
		bubble(t, Config{}, func(c *Cache[string]) {
			var renders atomic.Int64
			var seen sync.Map
			var wg sync.WaitGroup
			for range 10 {
				wg.Go(func() {
					text, _, _ := c.Fill(home, func() (Page[string], error) {
						time.Sleep(time.Second)
						return Page[string]{Value: fmt.Sprint(renders.Add(1)), Lifetime: lifetime}, nil
					})
					seen.Store(text, true)
				})
			}
			wg.Wait()
			distinct := 0
			for range seen.Range {
				distinct++
			}
			if _, kept := c.Lookup(home); int(renders.Load()) != want || distinct != want || kept != (lifetime > 0) {
				t.Errorf("lifetime %v: %d renders, %d pages, kept %t", lifetime, renders.Load(), distinct, kept)
			}
		})
	}
}

func TestStaleCopiesOnlyStandIn(t *testing.T) {
	bubble(t, Config{}, func(c *Cache[string]) {
		_, _, _ = c.Fill(home, page("old"))
		if _, ok := c.Lookup(Key{ID: home.ID, Version: 2}); ok {
			t.Error("a page of another version is fresh")
		}
		time.Sleep(time.Minute)
		if _, ok := c.Lookup(home); ok {
			t.Error("an expired page is fresh")
		}
		if text, source, err := c.Fill(home, failing); text != "old" || source != Stale || err == nil {
			t.Errorf("a failed render gave %q, %v, %v", text, source, err)
		}
		time.Sleep(maxStale)
		if _, source, _ := c.Fill(home, failing); source == Stale {
			t.Error("a copy stands in for ever")
		}
		if text, _, _ := c.Fill(home, page("new")); text != "new" {
			t.Errorf("after recovery: %q", text)
		}
	})
}

func TestPurge(t *testing.T) {
	bubble(t, Config{}, func(c *Cache[string]) {
		other, racing := Key{ID: "other"}, Key{ID: "racing"}
		_, _, _ = c.Fill(home, page("old", "prices"))
		_, _, _ = c.Fill(other, page("other", "news"))
		_, _, _ = c.Fill(racing, func() (Page[string], error) {
			c.Purge("prices")
			return page("old", "prices")()
		})
		for key, want := range map[Key]bool{home: false, racing: false, other: true} {
			if _, source, _ := c.Fill(key, failing); (source != rendered) != want {
				t.Errorf("%s: source %v after the purge", key.ID, source)
			}
		}
		c.Purge("news")
		for i := range maxPurgedTags {
			c.Purge(strconv.Itoa(i))
		}
		if _, ok := c.Lookup(other); ok || len(c.purges.byTag) > maxPurgedTags {
			t.Errorf("with a full log: found %t, %d tags", ok, len(c.purges.byTag))
		}
	})
}

func TestMemoryIsBounded(t *testing.T) {
	const limit = 1 << 20
	bubble(t, Config{MaxBytes: limit}, func(c *Cache[string]) {
		for i := range 2000 {
			_, _, _ = c.Fill(Key{ID: strconv.Itoa(i)}, page("text"))
		}
		kept := 0
		for i := range 2000 {
			if _, ok := c.Lookup(Key{ID: strconv.Itoa(i)}); ok {
				kept++
			}
		}
		if bytes := c.Stats().Bytes; kept == 0 || kept*4096 > limit || bytes > limit || bytes < limit/2 {
			t.Errorf("%d pages in %d bytes", kept, bytes)
		}
	})
}
