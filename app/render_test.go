package app_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/valyala/fasthttp"
)

func TestAPageCanAnswerWithOneBlock(t *testing.T) {
	t.Parallel()
	files := market("views/list.html", `[{{shared "user"}}] {{block "rows" .}}rows of {{.}}{{end}}{{define "badge"}}{{shared "user"}}'s badge{{end}}`)
	site := apptest.Start(t, app.Config{Files: files}, withUser, withMenu, func(s *app.Site) {
		s.Page("/cached", "list", (&counted{name: "run"}).load, app.Cache(time.Hour), app.Blocks("rows", "badge"))
		s.Form("/cached", "list", func(context.Context, *app.Request) (any, error) { return "the form", nil })
		echoIn("/chosen", "list", func(r *app.Request) (any, error) {
			if r.Header("HX-Request") != "" {
				r.Block(r.Query("block"))
			}
			return "tea", nil
		})(s)
	})
	ada := signedIn(site, "ada")
	for range 2 {
		for _, c := range [][3]string{
			{"HX-Target", "main", "[ada] rows of run 1"}, {"HX-Target", "rows", "rows of run 2"},
			{"Turbo-Frame", "rows", "rows of run 2"}, {"HX-Target", "div#badge", "ada's badge"},
		} {
			if res := ada.Get("/en/cached", c[0], c[1]); res.Body != c[2] || !strings.Contains(res.Header.Get("Vary"), "HX-Target, Turbo-Frame") {
				t.Errorf("%s %s: %q, Vary %q", c[0], c[1], res.Body, res.Header.Get("Vary"))
			}
		}
	}
	for got, want := range map[string]string{
		site.Get("/en/cached", "HX-Target", "badge").Body:              "'s badge",
		ada.Post("/en/cached", url.Values{}, "HX-Target", "rows").Body: "rows of the form",
		ada.Get("/en/chosen?block=rows", "HX-Request", "true").Body:    "rows of tea",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	expectHeaders(t, site.Get("/en/chosen").Expect(http.StatusOK, "[] rows of tea"), "Vary", "HX-Request, Accept-Encoding")
	site.Get("/en/chosen?block=absent", "HX-Request", "true").Expect(http.StatusInternalServerError)
	expectRefusal(t, `no such block "absent"`, echo("/a", nil, app.Blocks("absent")))
}

func TestEachResponseHasANonceOfItsOwn(t *testing.T) {
	t.Parallel()
	script := `<script nonce="{{nonce}}"></script>` + padding
	files := shop("views/pages/script.html", script, "views/errors/404.html", script)
	loader := &counted{}
	site := apptest.Start(t, app.Config{Files: files, Headers: map[string]string{"Content-Security-Policy": "script-src 'nonce-{nonce}'"}}, func(s *app.Site) {
		s.Page("/cached", "pages/script", loader.load, app.Cache(time.Hour))
		s.Page("/uncached", "pages/script", (&counted{}).load)
		s.Fiber().Get("/own", func(c *fiber.Ctx) error { return c.SendString(`nonce="` + s.Nonce(c) + `"`) })
	})
	seen, inPolicy := map[string]bool{}, regexp.MustCompile(`'nonce-(\w{26})'`)
	for _, path := range []string{"/en/script", "/en/cached", "/en/uncached", "/en/nowhere", "/own", "/en/"} {
		for _, encoding := range []string{"gzip", "identity", "gzip"} {
			res := site.Get(path, "Accept-Encoding", encoding)
			if res.Header.Get("Content-Encoding") == "gzip" {
				plain, err := fasthttp.AppendGunzipBytes(nil, []byte(res.Body))
				if res.Body = string(plain); err != nil {
					t.Error(err)
				}
			}
			nonce := inPolicy.FindStringSubmatch(res.Header.Get("Content-Security-Policy"))
			if nonce == nil || seen[nonce[1]] {
				t.Fatalf("%s has the policy %q", path, res.Header.Get("Content-Security-Policy"))
			}
			if seen[nonce[1]] = true; path != "/en/" {
				expectHeaders(t, res.Expect(res.Status, `nonce="`+nonce[1]+`"`), "ETag", "")
			}
		}
	}
	if loader.runs.Load() != 1 {
		t.Errorf("the cached page was loaded %d times", loader.runs.Load())
	}
}

func TestRenderingOutsideAPage(t *testing.T) {
	t.Parallel()
	files := market("views/mail.txt", `{{define "subject"}}{{t "hello"}} {{.}}{{end}}{{.}}: {{url "/prices"}}, {{shared "menu"}}`,
		"views/mail.html", `<a href="{{url "/prices"}}">{{.}}</a>`)
	site := apptest.Start(t, app.Config{Files: files, PublicURL: "https://example.com/shop"}, withUser, withMenu)
	for name, want := range map[string]string{
		"mail.txt": "A & B: https://example.com/shop/de/preise, menu 1", "mail.txt#subject": "Hallo A & B",
		"mail": `<a href="https://example.com/shop/de/preise">A &amp; B</a>`, "absent": `app: there is no view "absent"`,
	} {
		var mail strings.Builder
		if err := site.Render(t.Context(), &mail, "de-CH", name, "A & B"); err != nil {
			fmt.Fprint(&mail, err)
		}
		if mail.String() != want {
			t.Errorf("%s: got %q, want %q", name, &mail, want)
		}
	}
	err := apptest.Start(t, app.Config{Files: files}, withUser, withMenu).Render(t.Context(), new(strings.Builder), "de", "mail", nil)
	if err == nil || !strings.Contains(err.Error(), "public-url") {
		t.Errorf("without public-url: %v", err)
	}
}

func TestEvery4xxGetsATranslatedPage(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop("views/errors/402.html", `{{.Status}}: pay up`)}, echo("/answer/:name", func(r *app.Request) (any, error) {
		r.SetHeader("X-Note", "kept")
		return nil, map[string]error{
			"403": app.Status(http.StatusForbidden), "410": fmt.Errorf("sold: %w", fiber.ErrGone), "402": fiber.ErrPaymentRequired,
			"409": fiber.NewError(http.StatusConflict, "<b>Schon vergeben"),
		}[r.Param("name")]
	}), func(s *app.Site) {
		s.Form("/upload", "echo", nil)
		s.Fiber().Get("/api", func(*fiber.Ctx) error { return fiber.ErrUnauthorized })
	})
	expectHeaders(t, site.Get("/de/answer/403").Expect(http.StatusForbidden, `lang="de"`, "Kein Zugriff"), "X-Note", "kept")
	site.Get("/pl/answer/410").Expect(http.StatusGone, "Tej strony już nie ma")
	site.Get("/de/answer/402").Expect(http.StatusPaymentRequired, "402: pay up")
	site.Get("/de/answer/409").Expect(http.StatusConflict, "nicht annehmen", "&lt;b&gt;Schon vergeben")
	site.Get("/de/api", "Accept", "text/html").Expect(http.StatusUnauthorized, "Bitte melden Sie sich an")
	if res := site.Get("/de/api"); res.Body != "Unauthorized\n" {
		t.Errorf("a program got %q", res.Body)
	}
	eachWay(t, site, func(_ *testing.T, v *apptest.Visitor) {
		v.Do(http.MethodPost, "/de/upload", strings.Repeat("x", 20<<20)).Expect(http.StatusRequestEntityTooLarge, "Das war zu groß")
	})
}
