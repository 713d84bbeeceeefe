package i18n_test

import (
	"errors"
	"log/slog"
	"testing"
	"testing/fstest"
	"time"

	"github.com/redis/go-redis/v9/logging"

	"github.com/weir/weir/cache"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
)

func TestMain(m *testing.M) {
	logging.Disable()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	testenv.RunWithoutLeaks(m)
}

var errDown = errors.New("the database is down")

// folder takes file name, content pairs.
func folder(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

func shop() fstest.MapFS {
	return folder(
		"en.json", `{"hello": "Hello {name}", "trial": "14 days", "only": "Only English", "terms": "Read the <link>terms</link>",
			"seats": "{n, plural, one {# seat} other {# seats}}"}`,
		"de.json", `{"hello": "Hallo {name}", "trial": "14 Tage"}`,
		"de-AT.json", `{"hello": "Servus {name}"}`,
		"pl.json", `{"trial": "14 dni"}`, "fr.json", `{}`, "ar.json", `{}`,
	)
}

func open(t testing.TB, config i18n.Config) *i18n.Catalog {
	t.Helper()
	if config.Files == nil {
		config.Files = shop()
	}
	c, err := i18n.New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() })
	return c
}

// connect allows for a starved machine.
func connect(t testing.TB, url string) *cache.Redis {
	t.Helper()
	return connectWithin(t, url, 5*time.Second)
}

func connectWithin(t testing.TB, url string, timeout time.Duration) *cache.Redis {
	t.Helper()
	r, err := cache.Connect(cache.RedisConfig{URL: url, Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func is(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// shows waits until a server has the text.
func shows(t testing.TB, c *i18n.Catalog, locale, key, want string) {
	t.Helper()
	testenv.Eventually(t, locale+" shows "+want, func() bool { return c.Table(locale).T(key) == want })
}
