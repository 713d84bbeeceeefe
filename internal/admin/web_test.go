package admin

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
)

func TestInterfaceFiles(t *testing.T) {
	f := start(t)
	page := f.as("", "GET /", "").is(200, "/_weir/main.js")
	if policy := page.header.Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Errorf("the policy is %q", policy)
	}
	script := f.as("", "GET /_weir/main.js", "").is(200)
	if kind := script.header.Get("Content-Type"); !strings.Contains(kind, "javascript") {
		t.Errorf("a module is served as %q", kind)
	}
	f.as("", "GET /_weir/main.js", "", "If-None-Match", script.header.Get("ETag")).is(304)
	f.as("", "GET /_weir/lib", "").is(404)
}

func TestAllFromTheSiteIsSandboxed(t *testing.T) {
	f := start(t, func(c *Config) {
		c.Preview.Render = func(_ context.Context, path, _ string, transform func(*i18n.Table) *i18n.Table) (int, []byte, error) {
			if to, moved := map[string]string{"/": "https://shop.example/de/?a=1", "/loop": "/loop"}[path]; moved {
				return http.StatusFound, []byte(to), nil
			}
			return http.StatusNotFound, []byte(path + transform(c.Catalog.Table("de")).T("bye")), nil
		}
		c.Preview.Static = func(c *fiber.Ctx) error {
			if c.Path() != "/static/page.html" {
				return c.Next()
			}
			return c.Type("html").SendString("<p>The site's own")
		}
	})
	preview := f.call("GET /api/preview?path=/", "").is(200, "/de/?a=1\U000E0001", "\U000E007FTschüss\u2064<script ")
	for _, a := range []answer{preview, f.as("", "GET /static/page.html", "").is(200)} {
		if policy := a.header.Get("Content-Security-Policy"); !strings.HasPrefix(policy, "sandbox allow-scripts;") {
			t.Errorf("%s has the policy %q", a.request, policy)
		}
	}
	f.shows("de", "bye", "Tschüss")
	f.call("GET /api/preview?path=/loop", "").is(508)
	f.call("GET /api/preview?path=pricing", "").is(400)
	f.as("", "GET /static/none", "").is(404)
}
