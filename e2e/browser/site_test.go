package browser

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/examples/demo"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

const ownerToken = sitetest.Token

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A server is the demo site with the files of testdata, a slow page and a job that can fail.
type server struct {
	*sitetest.Site
	t      *testing.T
	config app.Config
	// receipt fails, with its argument as the error, until mailWorks is set; then it counts in sent.
	receipt   *jobs.Kind[string]
	mailWorks atomic.Bool
	sent      atomic.Int32
	// searching holds the one slot of the page /search for as long as it is locked.
	searching sync.Mutex
	searches  atomic.Int32
}

func newServer(t *testing.T, redisURL string, adjust ...func(*app.Config)) *server {
	t.Helper()
	testenv.Program(t, "chromium")
	dir := t.TempDir()
	if err := errors.Join(os.CopyFS(dir, demo.Files()), os.CopyFS(dir, os.DirFS("testdata"))); err != nil {
		t.Fatal(err)
	}
	config := app.Config{
		Files: os.DirFS(dir), DataDir: t.TempDir(), Redis: redisURL,
		Lanes: map[string]render.LimiterConfig{"search": {Slots: 1, Queue: 4, MaxWait: 200 * time.Millisecond, Deadline: time.Hour}},
	}
	for _, change := range adjust {
		change(&config)
	}
	return serve(t, config)
}

// newPair starts two servers on one database and one Redis.
func newPair(t *testing.T, adjust ...func(*app.Config)) (a, b *server) {
	t.Helper()
	a = newServer(t, testenv.Redis(t).URL, adjust...)
	return a, serve(t, a.config)
}

func serve(t *testing.T, config app.Config) *server {
	t.Helper()
	s := &server{t: t, config: config}
	s.Site = sitetest.Start(t, config, demo.Register, func(site *app.Site) {
		site.Page("/search", "search", s.search, app.Lane("search"))
		s.receipt = must(jobs.Define(site.Jobs(), "send-receipt", s.sendReceipt, jobs.Options{Attempts: 1}))
	})
	return s
}

func (s *server) search(context.Context, *app.Request) (any, error) {
	s.searches.Add(1)
	s.searching.Lock()
	defer s.searching.Unlock()
	time.Sleep(5 * time.Millisecond)
	return nil, nil
}

// holdSearch keeps the lane of /search full, however slowly its visitors come, until release is called.
func (s *server) holdSearch() (release func()) {
	s.searching.Lock()
	return sync.OnceFunc(s.searching.Unlock)
}

func (s *server) sendReceipt(_ context.Context, job jobs.Job[string]) error {
	if !s.mailWorks.Load() {
		return errors.New(job.Args)
	}
	s.sent.Add(1)
	return nil
}

// killJob leaves a dead letter with this error.
func (s *server) killJob(failure string) {
	s.t.Helper()
	if err := s.receipt.Enqueue(s.t.Context(), failure); err != nil {
		s.t.Fatal(err)
	}
}

// signIn opens a tab through a sign-in link.
func (s *server) signIn(token string) *tab {
	s.t.Helper()
	b := newTab(s.t)
	b.open(admin.SignInLink(s.AdminURL(), token))
	b.sees("main h1", "")
	b.sees("nav", "")
	b.keepToasts()
	return b
}

// token makes a named token.
func (s *server) token(name, role string, locales ...string) string {
	s.t.Helper()
	body := must(json.Marshal(map[string]any{"name": name, "role": role, "locales": locales}))
	var made struct{ Token string }
	if answer := s.Admin(http.MethodPost, "/api/tokens", string(body)).Body; json.Unmarshal([]byte(answer), &made) != nil || made.Token == "" {
		s.t.Fatalf("no token: %s", answer)
	}
	return made.Token
}

func (s *server) edit(author, locale, key, text string) {
	s.t.Helper()
	if _, _, err := s.Catalog().Save(s.t.Context(), i18n.Draft{Author: author, Locale: locale, Key: key, Text: text}); err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) shows(locale, key, want string) {
	s.t.Helper()
	if got := must(s.Catalog().Entry(s.t.Context(), locale, "", key)).Text; got != want {
		s.t.Errorf("%s %s is %q, want %q", locale, key, got, want)
	}
}

// visit has some clients ask for the paths in turn, until stop is called or the test ends.
func (s *server) visit(clients int, pause time.Duration, paths ...string) (stop func()) {
	ctx, cancel := context.WithCancel(s.t.Context())
	var running sync.WaitGroup
	for first := range clients {
		running.Go(func() {
			for i := first; ctx.Err() == nil; i++ {
				s.Get(paths[i%len(paths)])
				time.Sleep(pause)
			}
		})
	}
	stop = func() { cancel(); running.Wait() }
	s.t.Cleanup(stop)
	return stop
}

func tempFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
