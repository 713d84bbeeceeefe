package app_test

import (
	"strings"
	"testing"

	"github.com/weir/weir/app"
)

func TestAWrittenZeroIsNotTheDefault(t *testing.T) {
	t.Setenv("WEIR_SHUTDOWN_TIMEOUT", "0s")
	set := app.Config{Files: shop("weir.yaml", "drain-delay: 3s\nshutdown-timeout: 3s")}
	if err := set.Set("drain-delay", "0s"); err != nil {
		t.Fatal(err)
	}
	for _, cfg := range []app.Config{set, {Files: shop("weir.yaml", "drain-delay: 0s")}} {
		for range 2 {
			var err error
			if cfg, err = cfg.Resolve(); err != nil || cfg.DrainDelay != 0 || cfg.ShutdownTimeout != 0 {
				t.Errorf("got %v and %v, %v", cfg.DrainDelay, cfg.ShutdownTimeout, err)
			}
		}
	}
}

func TestUnusableSettingsAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"max-connections: 0": "above zero", "admin-token: a": "at least 16 characters",
		"redirects:\n  /a: /b\n  /c: /b\n  /a: /d": `"/a" is on lines 2 and 4`, "slugs: {/a: /b}": "slugs: cannot unmarshal",
	} {
		if _, err := (app.Config{Files: shop("weir.yaml", line)}).Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	t.Setenv("WEIR_ADMIN_TOKEN", "a")
	if _, err := (app.Config{Files: shop()}).Resolve(); err == nil || !strings.Contains(err.Error(), "at least 16 characters") {
		t.Errorf("a short WEIR_ADMIN_TOKEN: got %v", err)
	}
}
