package app_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
)

func TestForms(t *testing.T) {
	t.Parallel()
	cfg := app.Config{PublicURL: "https://shop.example", Files: shop("views/contact.html", `{{.}} <input value="{{field "note"}}">{{fieldError "name"}}`)}
	site := sitetest.Start(t, cfg, func(s *app.Site) {
		s.Form("/contact", "contact", func(_ context.Context, r *app.Request) (any, error) {
			if files := r.Files("file"); len(files) > 0 {
				return fmt.Sprint(files[0].Filename, " ", files[0].Size), nil
			}
			if r.Field("name") == "" {
				r.Reject("name", "required", "field", "Name")
			}
			if r.Rejected() {
				return nil, nil
			}
			return nil, app.Redirect(r.URL("/prices"))
		})
		s.Page("/contact", "contact", func(context.Context, *app.Request) (any, error) { return "Write to us", nil })
	})
	post := func(body string, headers ...string) sitetest.Response {
		return site.Do(http.MethodPost, "/de/contact", body, append(headers, "Content-Type", "application/x-www-form-urlencoded")...)
	}
	expect(t, site.Get("/de/contact"), http.StatusOK, `Write to us <input value="">`)
	expect(t, post(`note=%22%3E%3Cb%3E`), http.StatusUnprocessableEntity, `Write to us <input value="&#34;&gt;&lt;b&gt;">Name fehlt`)
	expectHeaders(t, post("name=Ada"), "Location", "/de/preise")
	expect(t, post("name=%zz"), http.StatusBadRequest)
	expect(t, site.Do(http.MethodPost, "/de/contact", `{"name":"Ada"}`, "Content-Type", "application/json"), http.StatusBadRequest)
	expect(t, site.Do(http.MethodPost, "/de/contact",
		"--x\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.txt\"\r\n\r\nabc\r\n--x--\r\n",
		"Content-Type", "multipart/form-data; boundary=x"), http.StatusOK, "a.txt 3")

	for headers, want := range map[string]int{
		"Sec-Fetch-Site same-origin Origin https://www.shop.example": http.StatusSeeOther,
		"Origin https://shop.example":                                http.StatusSeeOther,
		"Origin http://" + site.Addr():                               http.StatusSeeOther,
		"Sec-Fetch-Site cross-site Origin https://other.example":     http.StatusForbidden,
		"Sec-Fetch-Site same-site Origin https://blog.shop.example":  http.StatusForbidden,
		"Origin https://other.example":                               http.StatusForbidden,
		"Origin null":                                                http.StatusForbidden,
	} {
		if got := post("name=Ada", strings.Fields(headers)...).Status; got != want {
			t.Errorf("%s: status %d, want %d", headers, got, want)
		}
	}
}
