package app_test

import (
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

func TestPrecedence(t *testing.T) {
	cfg := app.Config{
		Files:   shop("weir.yaml", "\ufeffaddr: :1\r\nadmin-addr: ':2'\r\nbare-default: true\r\nlimiter: {slots: 3, deadline: 2s}\r\ndefault-locale: no\r\n"),
		Addr:    ":3",
		Limiter: render.LimiterConfig{Slots: 4},
	}
	if err := cfg.Set("bare-default", "false"); err != nil {
		t.Fatal(err)
	}
	got, err := cfg.Resolve()
	if err != nil || got.Addr != ":3" || got.AdminAddr != ":2" || got.BareDefault || got.DefaultLocale != "no" ||
		got.Limiter.Slots != 4 || got.Limiter.Deadline != 2*time.Second || got.CacheLifetime != time.Minute {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, s := range app.Settings() {
		if err := cfg.Set(s.Name, s.Default); err != nil {
			t.Errorf("the default of %s: %v", s.Name, err)
		}
	}
}

func TestVariablesComeBetweenCodeAndFile(t *testing.T) {
	for name, value := range map[string]string{
		"WEIR_ADDR": ":4", "WEIR_ADMIN_ADDR": ":5", "WEIR_BARE_DEFAULT": "false", "WEIR_DEFAULT_LOCALE": "", "WEIR_ACCESS_LOG": "true",
	} {
		t.Setenv(name, value)
	}
	cfg := app.Config{Files: shop("weir.yaml", "{addr: ':1', admin-addr: ':2', bare-default: true, default-locale: de}"), Addr: ":3"}
	err := cfg.Set("access-log", "false")
	for range 2 { // New resolves a Config again that its caller has resolved
		if err == nil {
			cfg, err = cfg.Resolve()
		}
		if err != nil || cfg.Addr != ":3" || cfg.AdminAddr != ":5" || cfg.BareDefault || cfg.DefaultLocale != "de" || cfg.AccessLog {
			t.Errorf("got %+v, %v", cfg, err)
		}
	}
	t.Setenv("WEIR_CACHE_LIFETIME", "soon")
	if _, err := cfg.Resolve(); err == nil || !strings.Contains(err.Error(), "WEIR_CACHE_LIFETIME") {
		t.Errorf("got %v, want the variable's name", err)
	}
}

func TestStartUpErrorsNameTheirCause(t *testing.T) {
	t.Parallel()
	none := func(*app.Site) {}
	for _, c := range []struct {
		file, content string
		declare       func(*app.Site)
		want          string
	}{
		{"weir.yaml", "addr: x\nadr: y", none, `weir.yaml:2: unknown setting "adr"`},
		{"weir.yaml", "limiter: {slot: 1}", none, "weir.yaml:1: limiter: field slot not found"},
		{"weir.yaml", "limiter: {slots: -1}", none, "Slots"},
		{"weir.yaml", "page-cache-mb: -1", none, "page-cache-mb must not be negative"},
		{"weir.yaml", "public-url: example.com", none, "public-url: \"example.com\" must be an address"},
		{"weir.yaml", "slugs: {/prices: {pl: /żaba}}", none, "already leads to page"},
		{"locales/de.json", "{\n\"a\": }", none, "de.json:2"},
		{"views/pages/index.html", "\n{{if}}", none, "pages/index.html:2"},
		{"data/prices.json", "{\n,}", none, "data/prices.json:2"},
		{"x", "", func(s *app.Site) { s.Page("/a", "absent", nil) }, "page /a: views/absent.html does not exist"},
		{"x", "", echo("/a", nil, app.Lane("absent")), `there is no lane "absent"`},
		{"x", "", func(s *app.Site) { s.Page("/a", "echo", nil); s.Page("/a/", "echo", nil) }, "page /a is declared twice"},
	} {
		site, err := app.New(app.Config{
			Files: shop(c.file, c.content), DataDir: t.TempDir(), Addr: "127.0.0.1:0", AdminAddr: "127.0.0.1:0", Logger: slog.New(slog.DiscardHandler),
		})
		if err == nil {
			c.declare(site)
			err = site.Run(t.Context())
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestReload(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.CopyFS(dir, shop("locales/de.json", `{"hello": "Hallo {", "only": "Nur"}`)); err != nil {
		t.Fatal(err)
	}
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	site := sitetest.Start(t, app.Config{Files: os.DirFS(dir)})
	expect(t, site.Get("/de/"), http.StatusOK, "Hello, Nur")
	if !strings.Contains(site.Log(), "de.json:1") {
		t.Errorf("the broken message is not reported: %s", site.Log())
	}

	write("locales/fr.json", `{"hello": "Salut"}`)
	write("views/pages/index.html", `{{if}}`)
	if err := site.Reload(t.Context()); err == nil {
		t.Error("a broken view was reloaded")
	}
	expect(t, site.Admin(http.MethodPost, "/api/invalidate", "{}"), http.StatusUnprocessableEntity, "pages/index.html:1")
	checkRoutes(t, site, map[string]string{"/en/": "200 en: Hello", "/fr/": "404"})

	write("views/pages/index.html", `new {{t "hello"}}`)
	if res := site.Admin(http.MethodPost, "/api/invalidate", "{}"); res.Status/100 != 2 {
		t.Fatalf("invalidate: %+v", res)
	}
	checkRoutes(t, site, map[string]string{"/en/": "200 new Hello", "/fr/": "200 new Salut"})
}
