package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/views"
)

const formType = "application/x-www-form-urlencoded"

func TestInputsReadAndCheckFields(t *testing.T) {
	t.Parallel()
	march := time.Date(2027, time.March, 1, 23, 0, 0, 0, time.FixedZone("", -5*3600))
	readers := map[string]func(*app.Input) any{
		"int":       func(in *app.Input) any { return in.Int() },
		"range":     func(in *app.Input) any { return in.Required().Min(1).Max(1000).Int() },
		"optional":  func(in *app.Input) any { return in.Min(1).Int() },
		"money":     func(in *app.Input) any { return in.Decimal(2) },
		"float":     func(in *app.Input) any { return in.Min(0.0001).Float() },
		"native":    func(in *app.Input) any { return in.Native().Float() },
		"localized": func(in *app.Input) any { return in.Localized().Float() },
		"date": func(in *app.Input) any {
			return in.Earliest(march).Latest(march.AddDate(0, 1, 0)).Date().Format(time.DateOnly)
		},
		"text":  func(in *app.Input) any { return in.MinLength(2).MaxLength(3).Text() },
		"code":  func(in *app.Input) any { return in.Match(regexp.MustCompile(`^\d+$`)).MinLength(9).Text() },
		"email": func(in *app.Input) any { return in.Email() },
		"url":   func(in *app.Input) any { return in.URL() },
		"bool":  func(in *app.Input) any { return in.Bool() },
		"one":   func(in *app.Input) any { return in.OneOf("s", "m") },
		"any":   func(in *app.Input) any { return in.Required().AnyOf("a", "b", "c") },
	}
	files := shop("views/result.html", `{{with fieldError "v"}}{{.}}{{else}}{{.}}{{end}}`)
	site := sitetest.Start(t, app.Config{Files: files}, func(s *app.Site) {
		s.Form("/read/:as", "result", func(_ context.Context, r *app.Request) (any, error) {
			return fmt.Sprint("=", readers[r.Param("as")](r.Input("v"))), nil
		})
	})
	// A bar separates the values of a field that is posted several times.
	for _, c := range []struct{ locale, as, posted, want string }{
		{"de", "int", "1.234", "=1234"}, {"de", "int", "1.000", "=1000"}, {"en", "int", "1,234", "=1234"}, {"en", "int", "5.0", "=5"},
		{"en", "int", "1e3", "=1000"}, {"ar", "int", "١٢", "=12"}, {"en", "int", "1.234", "Enter a whole number."},
		{"en", "int", "99999999999999999999", "This number is too large."}, {"en", "int", "NaN", "Enter a number, such as 12."},
		{"en", "range", " ", "This field is required."}, {"en", "range", "0", "Enter 1 or more."},
		{"de", "range", "1001", "Geben Sie höchstens 1.000 ein."}, {"en", "optional", "", "=0"},
		{"de", "money", "12,5", "=1250"}, {"de", "money", "12.5", "=1250"}, {"de", "money", "1.234", "=123400"}, {"en", "money", "-0.07", "=-7"},
		{"pl", "money", "1,234", "Wpisz najwyżej 2 cyfry po przecinku."}, {"en", "money", "12,5", "Enter a number, such as 12.5."},
		{"ar", "float", "١٢٫٥", "=12.5"}, {"de", "float", "0.125", "=0.125"}, {"de", "float", "1,234", "=1.234"},
		{"de", "float", "1.234", "Diese Zahl ist nicht eindeutig. Schreiben Sie 1234 oder 1,234."},
		{"en", "float", "0", "Enter 0.0001 or more."}, {"en", "float", "1e999", "This number is too large."},
		{"de", "native", "1.234", "=1.234"}, {"de", "localized", "1.234", "=1234"},
		{"de", "date", "1.3.2027", "=2027-03-01"}, {"de", "date", "2027-04-01", "=2027-04-01"},
		{"en", "date", "3/8/27", "Enter a date, such as 12/31/2030."}, {"en", "date", "2027-02-28", "Choose March 1, 2027 or a later date."},
		{"en", "date", "2027-04-02", "Choose April 1, 2027 or an earlier date."},
		{"en", "text", " żółw ", "Use at most 3 characters."}, {"en", "text", "ż\r\nó", "=ż\nó"}, {"pl", "text", "a", "Wpisz co najmniej 2 znaki."},
		{"en", "text", "a\x00", "This is not in the expected format."}, {"en", "code", "x", "This is not in the expected format."},
		{"en", "email", "ada@example.com", "=ada@example.com"}, {"en", "email", "Ada <ada@example.com>", "Enter an email address, such as name@example.com."},
		{"en", "url", "https://example.com/a", "=https://example.com/a"}, {"en", "url", "javascript:x()", "Enter a web address, such as https://example.com."},
		{"en", "bool", "0|on", "=true"}, {"en", "bool", "false", "=false"},
		{"en", "one", "m", "=m"}, {"en", "one", "xl", "Choose from the options offered."},
		{"en", "any", "|c|a|a", "=[a c]"}, {"en", "any", "a|z", "Choose from the options offered."}, {"en", "any", "", "This field is required."},
	} {
		body := url.Values{"v": strings.Split(c.posted, "|")}.Encode()
		res := site.Do(http.MethodPost, "/"+c.locale+"/read/"+c.as, body, "Content-Type", formType)
		if got := html.UnescapeString(res.Body); got != c.want || (res.Status == http.StatusOK) != (c.want[0] == '=') {
			t.Errorf("%s %s %q: %d %q, want %q", c.locale, c.as, c.posted, res.Status, got, c.want)
		}
	}
}

func TestEveryLanguageHasTheFormErrors(t *testing.T) {
	t.Parallel()
	arguments := func(name string) map[string]string {
		var messages map[string]string
		text, _ := fs.ReadFile(views.Errors, name)
		if err := json.Unmarshal(text, &messages); err != nil {
			t.Fatal(name, err)
		}
		for key, message := range messages {
			messages[key] = fmt.Sprint(regexp.MustCompile(`\{[a-z]+\b`).FindAllString(message, -1))
		}
		return messages
	}
	names, _ := fs.Glob(views.Errors, "locales/*.json")
	for _, name := range names {
		own := arguments(name)
		for key, want := range arguments("locales/en.json") {
			if strings.HasPrefix(key, "weir.form.") && own[key] != want {
				t.Errorf("%s: %s has the arguments %q, want %q", name, key, own[key], want)
			}
		}
	}
}

func TestFormsTakeOtherMethods(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop()}, func(s *app.Site) {
		s.Form("/item", "echo", func(_ context.Context, r *app.Request) (any, error) {
			if r.Method() == http.MethodDelete {
				return nil, app.Redirect(r.URL("/"))
			}
			return r.Method() + " " + r.Field("name"), nil
		}, app.Methods(http.MethodPut, http.MethodDelete), app.Slugs(map[string]string{"de": "/artikel"}))
	})
	send := func(method, path, body string, headers ...string) sitetest.Response {
		return site.Do(method, path, body, append(headers, "Content-Type", formType)...)
	}
	expect(t, send(http.MethodPut, "/en/item", "name=Ada&_method=DELETE"), http.StatusOK, "PUT Ada")
	expect(t, send(http.MethodPost, "/en/item", "name=Ada&_method=put"), http.StatusOK, "PUT Ada")
	expect(t, send(http.MethodDelete, "/en/item", ""), http.StatusSeeOther)
	expect(t, send(http.MethodDelete, "/de/item", ""), http.StatusPermanentRedirect)
	expect(t, send(http.MethodDelete, "/en/item", "", "Sec-Fetch-Site", "cross-site"), http.StatusForbidden)
	for _, res := range []sitetest.Response{
		send(http.MethodPatch, "/en/item", ""), send(http.MethodPost, "/en/item", "name=Ada"), send(http.MethodPost, "/en/item", "_method=GET"),
	} {
		expect(t, res, http.StatusMethodNotAllowed)
		expectHeaders(t, res, "Allow", "GET, HEAD, PUT, DELETE")
	}
}
