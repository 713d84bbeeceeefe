package apptest_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/app/jobs"
)

var files = fstest.MapFS{
	"weir.yaml":       {Data: []byte("public-url: https://example.com\ndatabase: postgres://production.invalid/site\n")},
	"locales/en.json": {Data: []byte(`{"hello": "Hello, {name}"}`)},
	"views/name.html": {Data: []byte(`{{t "hello" "name" .}}`)},
}

func TestAVisitorPostsAFormAndKeepsItsCookie(t *testing.T) {
	var greeted atomic.Int32
	site := apptest.Start(t, app.Config{Files: files}, func(s *app.Site) {
		greet, err := jobs.Define(s.Jobs(), "greet", func(context.Context, jobs.Job[string]) error { greeted.Add(1); return nil }, jobs.Options{})
		if err != nil {
			t.Fatal(err)
		}
		s.Page("/name", "name", func(_ context.Context, r *app.Request) (any, error) { return r.Cookie("name") + "!", nil })
		s.Form("/name", "name", func(ctx context.Context, r *app.Request) (any, error) {
			r.SetCookie(&http.Cookie{Name: "name", Value: r.Field("name"), Secure: true})
			if err := greet.Enqueue(ctx, r.Field("name")); err != nil {
				return nil, err
			}
			return nil, app.Redirect(r.URL("/name"))
		})
	})
	site.Post("/en/name", url.Values{"name": {"Ada"}}).Expect(http.StatusSeeOther).Follow().Expect(http.StatusOK, "Hello, Ada!")
	site.NewVisitor().Get("/name").Follow().Expect(http.StatusOK, "Hello, !")
	if site.WaitForJobs(); greeted.Load() != 1 {
		t.Errorf("the job ran %d times", greeted.Load())
	}
}

func TestAVisitorUploadsAFile(t *testing.T) {
	noted := &failures{TB: t}
	site := apptest.Start(noted, app.Config{Files: files}, func(s *app.Site) {
		s.Form("/photo", "name", func(_ context.Context, r *app.Request) (any, error) {
			photo := r.Files("photo")[0]
			return fmt.Sprint(r.Field("name"), " ", photo.Filename, " ", photo.Size), nil
		})
	})
	response := site.Upload("/en/photo", url.Values{"name": {"O'Neill אדה"}}, apptest.File{Field: "photo", Name: "a.png", Content: []byte("123")})
	const shown = "Hello, O'Neill אדה a.png 3"
	if response.Decoded().Expect(http.StatusOK, shown); noted.text != "" {
		t.Error(noted.text)
	}
	if response.Expect(http.StatusOK, shown); !strings.Contains(noted.text, "use Decoded") {
		t.Errorf("failures: %s", noted.text)
	}
}

// failures notes what would fail a test.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func TestExpectFailsTheTest(t *testing.T) {
	noted := &failures{TB: t}
	apptest.Start(noted, app.Config{Files: files}).Get("/en/absent").Expect(http.StatusOK, "Hello")
	if !strings.Contains(noted.text, "status 404, want 200") || !strings.Contains(noted.text, `lacks "Hello"`) {
		t.Errorf("failures: %s", noted.text)
	}
}
