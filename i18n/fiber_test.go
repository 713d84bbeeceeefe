package i18n_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
)

func TestInAPlainFiberApp(t *testing.T) {
	files := shop()
	c := open(t, i18n.Config{Files: files})
	app := fiber.New()
	page := func(ctx *fiber.Ctx) error { return ctx.SendString(i18n.From(ctx).T("trial")) }
	app.All("/invalidate", c.Handler("secret"))
	app.All("/unset", c.Handler(""))
	app.Get("/", c.Middleware(), page)
	app.Get("/:locale/trial", c.Middleware(), page)
	files["de.json"].Data = []byte(`{"trial": "30 Tage"}`)

	for _, tc := range []struct {
		request, token, body string
		status               int
		want, vary           string
	}{
		{"GET /pl/trial", "", "", 200, "14 dni", ""},
		{"POST /invalidate", "", "{}", 401, "token", ""},
		{"POST /invalidate", "wrong", "{}", 401, "token", ""},
		{"POST /unset", "", "{}", 401, "token", ""},
		{"GET /invalidate", "secret", "", 405, "POST", ""},
		{"POST /invalidate", "secret", "de", 400, "body", ""},
		{"POST /invalidate", "secret", `{"locale":"xx"}`, 422, "unknown locale", ""},
		{"GET /", "", "", 200, "14 Tage", "Accept-Language"},
		{"POST /invalidate", "secret", `{"locale":"de"}`, 204, "", ""},
		{"GET /", "", "", 200, "30 Tage", "Accept-Language"},
	} {
		method, path, _ := strings.Cut(tc.request, " ")
		request := httptest.NewRequest(method, path, strings.NewReader(tc.body))
		request.Header = http.Header{"Accept-Language": {"de-CH"}, "Authorization": {"Bearer " + tc.token}}
		response, err := app.Test(request, -1)
		is(t, tc.request, err, nil)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if response.StatusCode != tc.status || !strings.Contains(string(body), tc.want) || response.Header.Get("Vary") != tc.vary {
			t.Errorf("%+v: got %d %s, Vary %q", tc, response.StatusCode, body, response.Header.Get("Vary"))
		}
	}
}
