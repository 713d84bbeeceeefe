package admin

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/eventlog"
)

const ownerToken = "the-owner's-token"

var localeFiles = fstest.MapFS{
	"en.json": {Data: []byte(`{"hello": "Hello {name}", "bye": "Goodbye", "seats": "{n, plural, =0 {Full} one {# seat} other {# seats}}"}`)},
	"de.json": {Data: []byte(`{"hello": "Hallo {name}", "bye": "Tschüss"}`)},
	"pl.json": {Data: []byte(`{"hello": "Cześć {name}"}`)},
}

// fixture is an admin listener on loopback over a real catalog, database and job runner.
type fixture struct {
	Config
	t   *testing.T
	url string
	// mail is a job that fails until mailWorks is set.
	mail      *jobs.Kind[string]
	mailWorks atomic.Bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t *testing.T, adjust ...func(*Config)) *fixture {
	t.Helper()
	t.Parallel()
	return startBeside(t, adjust...)
}

// startBeside starts a further site in a test that has called start.
func startBeside(t *testing.T, adjust ...func(*Config)) *fixture {
	t.Helper()
	f := &fixture{t: t, Config: Config{Token: ownerToken, Logger: slog.New(slog.DiscardHandler), lookupTimeout: time.Minute, queuesTimeout: time.Minute}}
	f.Store = must(store.Open(t.Context(), store.Config{Dir: t.TempDir(), Logger: f.Logger}))
	t.Cleanup(func() { f.Store.Close() })
	f.Log = must(eventlog.Open(eventlog.Config{Store: f.Store, Logger: f.Logger}))
	t.Cleanup(f.Log.Close)
	config := i18n.Config{Files: localeFiles, Store: f.Store, Logger: f.Logger}
	f.Catalog = must(i18n.NewHosted(config, i18n.Host{Files: must(i18n.ReadFiles(config, nil)), Log: f.Log}))
	t.Cleanup(func() { f.Catalog.Close() })
	f.Jobs = must(jobs.New(jobs.Config{Store: f.Store, Logger: f.Logger}))
	f.mail = must(jobs.Define(f.Jobs, "mail", func(context.Context, jobs.Job[string]) error {
		if f.mailWorks.Load() {
			return nil
		}
		return errors.New("mailbox full")
	}, jobs.Options{Attempts: 1}))
	for _, change := range adjust {
		change(&f.Config)
	}
	return f.serve()
}

func (f *fixture) serve() *fixture {
	app := must(New(f.Config))
	ln := must(net.Listen("tcp", "127.0.0.1:0"))
	go app.Listener(ln) //nolint:errcheck // ends with the test
	f.t.Cleanup(func() { _, _ = app.Shutdown(), ln.Close() })
	f.url = "http://" + ln.Addr().String()
	return f
}

// peer starts a second listener on the same database, with the given owner's token.
func (f *fixture) peer(token string) *fixture {
	peer := &fixture{t: f.t, Config: f.Config}
	peer.Token = token
	return peer.serve()
}

func (f *fixture) token(name string, role access.Role, locales ...string) string {
	return must(access.New(database.Of(f.Store), "").Create(f.t.Context(), access.Token{Name: name, Role: role, Locales: locales}))
}

type answer struct {
	t       *testing.T
	request string
	status  int
	header  http.Header
	body    string
}

var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}

// as sends a request such as "GET /api/stats". Headers come in pairs of name and value.
func (f *fixture) as(token, request, body string, headers ...string) answer {
	f.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	req := must(http.NewRequest(method, f.url+path, strings.NewReader(body)))
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := client.Do(req)
	if err != nil {
		f.t.Fatal(err)
	}
	defer res.Body.Close()
	return answer{f.t, request, res.StatusCode, res.Header, string(must(io.ReadAll(res.Body)))}
}

// call sends a request as the owner.
func (f *fixture) call(request, body string, headers ...string) answer {
	f.t.Helper()
	return f.as(ownerToken, request, body, headers...)
}

// signIn returns the Cookie header of a new session.
func (f *fixture) signIn(token string) string {
	f.t.Helper()
	cookie, _, _ := strings.Cut(f.as("", "POST /api/session", `{"token":"`+token+`"}`).is(200).header.Get("Set-Cookie"), ";")
	return cookie
}

// is checks the status and parts of the body, and that an error is a problem document.
func (a answer) is(status int, parts ...string) answer {
	a.t.Helper()
	if a.status != status {
		a.t.Fatalf("%s: status %d, want %d: %s", a.request, a.status, status, a.body)
	}
	if kind := a.header.Get("Content-Type"); status >= 400 && (kind != "application/problem+json" || decode[problem](a).Status != status) {
		a.t.Errorf("%s: the error is %s: %s", a.request, kind, a.body)
	}
	for _, part := range parts {
		if !strings.Contains(a.body, part) {
			a.t.Errorf("%s: the answer lacks %s: %s", a.request, part, a.body)
		}
	}
	return a
}

func decode[T any](a answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.body), &value); err != nil {
		a.t.Fatalf("%s: %v: %s", a.request, err, a.body)
	}
	return value
}

// shows checks what visitors get for a message.
func (f *fixture) shows(locale, key, want string) {
	f.t.Helper()
	if got := f.Catalog.Table(locale).T(key, "name", "Ada"); got != want {
		f.t.Errorf("%s %s shows %q, want %q", locale, key, got, want)
	}
}
