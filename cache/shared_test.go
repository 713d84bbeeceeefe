package cache

import (
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
)

// sharesAndInvalidates is what every kind of Redis must do.
func sharesAndInvalidates(t *testing.T, url string) {
	t.Helper()
	o := &origin{value: "one"}
	a, b := o.server(t, url), o.server(t, url)
	equal(t, "on A", get(a), "one")
	equal(t, "on B", get(b), "one")
	equal(t, "reads for two servers", o.reads.Load(), 1)

	var tally Tally
	_, _ = b.Get(WithTally(t.Context(), &tally), "k")
	equal(t, "commands when warm", tally.Commands(), 0)

	o.set("two", nil, nil)
	equal(t, "Invalidate", a.Invalidate(t.Context(), "other", "k"), nil)
	equal(t, "on A at once", get(a), "two")
	testenv.Eventually(t, "B hears", func() bool { return get(b) == "two" })

	o.set("three", nil, nil)
	equal(t, "InvalidateAll", b.InvalidateAll(t.Context()), nil)
	testenv.Eventually(t, "A hears", func() bool { return get(a) == "three" })
}

func TestOneRedis(t *testing.T) {
	t.Parallel()
	sharesAndInvalidates(t, testenv.Redis(t).URL)
}

func TestNotFoundIsShared(t *testing.T) {
	t.Parallel()
	o, url := &origin{err: ErrNotFound}, testenv.Redis(t).URL
	a, b := o.server(t, url), o.server(t, url)
	equal(t, "on A", get(a), notFound)
	equal(t, "on B", get(b), notFound)
	equal(t, "reads for two servers", o.reads.Load(), 1)

	o.set(notFoundCopy, nil, nil)
	equal(t, "Invalidate", a.Invalidate(t.Context(), "k"), nil)
	get(a)
	equal(t, "a value that reads like the marker", get(o.server(t, url)), notFoundCopy)
}

func TestALoadThatRacesAnInvalidationIsStoredNowhere(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct{ all, elsewhere bool }{
		"key": {false, false}, "all": {true, false}, "key, from another server": {false, true}, "all, from another server": {true, true},
	} {
		t.Run(name, func(t *testing.T) {
			url, hold := testenv.Redis(t).URL, make(chan struct{})
			o := &origin{value: "old", hold: hold}
			a := o.cache(t, Config{Redis: connect(t, RedisConfig{URL: url}), LoadTimeout: time.Hour})
			slow := make(chan string)
			go func() { slow <- get(a) }()
			testenv.Eventually(t, "the load has read", func() bool { return o.reads.Load() == 1 })

			o.set("new", nil, nil)
			editor := a
			if tc.elsewhere {
				editor = o.server(t, url)
			}
			if tc.all {
				equal(t, "InvalidateAll", editor.InvalidateAll(t.Context()), nil)
			} else {
				equal(t, "Invalidate", editor.Invalidate(t.Context(), "k"), nil)
			}
			testenv.Eventually(t, "A hears", func() bool { return a.memory.fence("k") != fence{} })
			close(hold)
			equal(t, "the slow caller", <-slow, "old")

			equal(t, "Redis", get(o.server(t, url)), "new")
			equal(t, "memory", get(a), "new")
		})
	}
}

func TestLifetimeCountsFromTheReadOfTheSource(t *testing.T) {
	t.Parallel()
	o := &origin{value: "v"}
	url := testenv.Redis(t).URL
	a, b := o.server(t, url), o.server(t, url)
	get(a)
	// Ageing the copy by hand stands in for half a minute of waiting.
	start := time.Now()
	a.config.Redis.Client().Expire(t.Context(), a.shared.entryKey("k"), 18*time.Second)
	item, _ := b.Fetch(t.Context(), "k")
	slack := time.Since(start) + time.Second
	equal(t, "reads", o.reads.Load(), 1)
	if left := item.Expires.Sub(start); (left - 30*time.Second).Abs() > slack {
		t.Errorf("a copy that is 30 s old has %v left", left)
	}
}

func TestNamespacesKeepSitesApart(t *testing.T) {
	t.Parallel()
	url := testenv.Redis(t).URL
	shop, blog := (&origin{value: "shop"}).server(t, url+"?namespace=shop"), (&origin{value: "blog"}).server(t, url+"?namespace=shop2")
	equal(t, "shop", get(shop), "shop")
	equal(t, "blog", get(blog), "blog")
	listeners, _ := shop.config.Redis.Publish(t.Context(), "topic", nil)
	equal(t, "listeners", listeners, 1)
}

func TestStartsWithRedisDown(t *testing.T) {
	t.Parallel()
	redis := testenv.Redis(t)
	redis.Kill()
	o := &origin{value: "one"}
	a, b := o.server(t, redis.URL), o.server(t, redis.URL)
	equal(t, "on B", get(b), "one")
	equal(t, "up", b.config.Redis.Stats().Up, false)

	o.set("two", nil, nil)
	if a.Invalidate(t.Context(), "k") == nil {
		t.Error("an invalidation that reached nobody reported success")
	}
	redis.Start()
	testenv.Eventually(t, "B has the new value", func() bool { return get(b) == "two" })
}

func TestAnInvalidationFromACutOffServerArrivesLater(t *testing.T) {
	t.Parallel()
	redis := testenv.Redis(t)
	link := testenv.NewLink(t, redis.Addr)
	o := &origin{value: "old"}
	a := o.cache(t, Config{Redis: connect(t, RedisConfig{URL: "redis://" + link.Addr, Timeout: 200 * time.Millisecond})})
	b := o.server(t, redis.URL)
	get(b)

	link.Cut()
	o.set("new", nil, nil)
	_ = a.Invalidate(t.Context(), "k")
	link.Mend()
	equal(t, "on A, though Redis has the old copy", get(a), "new")
	testenv.Eventually(t, "B hears", func() bool { return get(b) == "new" })
}
