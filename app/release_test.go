package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

// deployment is a site folder that can be replaced under a running server.
type deployment struct {
	current atomic.Pointer[fstest.MapFS] // nil while the folder is away
	opening atomic.Pointer[func(name string)]
}

func deployed(files fstest.MapFS) *deployment {
	d := &deployment{}
	d.current.Store(&files)
	return d
}

func (d *deployment) Open(name string) (fs.File, error) {
	if hook := d.opening.Load(); hook != nil {
		(*hook)(name)
	}
	if files := d.current.Load(); files != nil {
		return files.Open(name)
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// version is a release in which every part shows n: the view, the name of a key, its message, the data, a slug and a static file.
func version(n int, more ...string) fstest.MapFS {
	files := sitetest.Files(
		"locales/en.json", fmt.Sprintf(`{"key%d": "en%[1]d", "note": "none", "footer": "none"}`, n),
		"locales/de.json", fmt.Sprintf("{\n\"key%d\": \"de%[1]d\",\n\"note\": \"none\"}", n),
		"views/pages/index.html", fmt.Sprintf(`view%d {{t "key%[1]d"}} {{.n}} {{url "/about"}} {{asset "%[1]d.css"}} | {{t "note"}} {{t "footer"}}`, n),
		"views/pages/about.html", "about",
		"data/index.json", fmt.Sprintf(`{"n": "data%d"}`, n),
		fmt.Sprintf("static/%d.css", n), "",
		"weir.yaml", fmt.Sprintf("slugs: {/about: {de: /slug%d}}", n),
	)
	maps.Copy(files, sitetest.Files(more...))
	for _, file := range files {
		file.ModTime = time.Unix(int64(1000+n), 0)
	}
	return files
}

func shows(n int) string {
	return fmt.Sprintf("view%d de%[1]d data%[1]d /de/slug%[1]d /static/%[1]d.css?", n)
}

func without(files fstest.MapFS, prefix string, more ...string) fstest.MapFS {
	maps.Copy(files, sitetest.Files(more...))
	maps.DeleteFunc(files, func(name string, _ *fstest.MapFile) bool { return strings.HasPrefix(name, prefix) })
	return files
}

// brokenVersions are faulty releases, by what the refusal must name.
func brokenVersions(n int) map[string]fstest.MapFS {
	return map[string]fstest.MapFS{
		"locales/de.json:3:":               version(n, "locales/de.json", "{\n\"a\": \"A\"\n\"b\": \"B\"}"),
		`locales/de.json:2: "note"`:        version(n, "locales/de.json", "{\n\"note\": \"{oops\"}"),
		"views/pages/about.html:2:":        version(n, "views/pages/about.html", "\n{{if}}"),
		"data/index.json:2:":               version(n, "data/index.json", "{\n,}"),
		"data/shared/menu.json:1:":         version(n, "data/shared/menu.json", "["),
		"weir.yaml:2: unknown":             version(n, "weir.yaml", "\nslug: {}"),
		"weir.yaml:2: page /about":         version(n, "weir.yaml", "slugs:\n  /about: {de: /}"),
		"weir.yaml:2: redirects: /a ":      version(n, "weir.yaml", "redirects:\n  /a: /b\n  /b: /a"),
		"locales: has gone":                without(version(n), "locales"),
		"views: has gone":                  without(version(n), "views"),
		"static: has gone":                 without(version(n), "static"),
		"views/pages: has gone":            without(version(n), "views/pages/", "views/layout.html", ""),
		"no message in the default locale": without(version(n), "locales/en"),
		"views/pages/about.html:1: asset":  version(n, "views/pages/about.html", `{{asset "late.css"}}`),
		"weir.yaml: has gone":              without(version(n), "weir.yaml"),
	}
}

func TestABrokenReleaseChangesNothing(t *testing.T) {
	t.Parallel()
	folder := deployed(version(1))
	site := sitetest.Start(t, app.Config{Files: folder})
	revision := site.Catalog().Stats().Revision
	for cause, files := range brokenVersions(2) {
		folder.current.Store(&files)
		var refusal struct{ Detail string }
		res := site.Admin(http.MethodPost, "/api/invalidate", "{}")
		_ = json.Unmarshal([]byte(res.Body), &refusal)
		for way, said := range map[string]string{
			"the API": refusal.Detail, "Reload": fmt.Sprint(site.Reload(t.Context())), "Invalidate": fmt.Sprint(site.Catalog().Invalidate(t.Context(), "")),
		} {
			if !strings.Contains(said, cause) || res.Status != http.StatusUnprocessableEntity {
				t.Errorf("%s says %q, want %q; status %d", way, said, cause, res.Status)
			}
		}
		expect(t, site.Get("/de/"), http.StatusOK, shows(1))
	}
	if got := site.Catalog().Stats().Revision; got != revision {
		t.Errorf("the other servers were told: revision %d, was %d", got, revision)
	}
	folder.current.Store(new(version(3, "locales/pl.json", `{"note": "{never sound"}`, "views/pages/about.html", `{{t "late"}}`)))
	expect(t, site.Admin(http.MethodPost, "/api/invalidate", "{}"), http.StatusOK, "pl.json:1", "views/pages/about.html:1: message")
	expect(t, site.Get("/de/"), http.StatusOK, shows(3))
}

func TestADeployDuringAReloadIsNotMixed(t *testing.T) {
	t.Parallel()
	folder := deployed(version(1))
	site := apptest.Start(t, app.Config{Files: folder})
	folder.current.Store(new(version(2)))
	folder.opening.Store(new(func(name string) {
		if name == "views/pages/index.html" { // the catalogs have been read
			folder.current.Store(new(version(30)))
		}
	}))
	if err := site.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	site.Get("/de/").Expect(http.StatusOK, shows(30))
}

func TestARequestKeepsItsRelease(t *testing.T) {
	t.Parallel()
	folder := deployed(version(1))
	var site *apptest.Site
	site = apptest.Start(t, app.Config{Files: folder}, func(s *app.Site) {
		s.Page("/", "pages/index", func(ctx context.Context, r *app.Request) (any, error) {
			folder.current.Store(new(version(2)))
			return map[string]string{"n": "data1"}, site.Reload(ctx)
		})
	})
	site.Get("/de/").Expect(http.StatusOK, shows(1))
	site.Get("/de/slug2").Expect(http.StatusOK)
}

func TestWhichSettingsAReloadTakes(t *testing.T) {
	t.Parallel()
	folder := deployed(version(1))
	site := apptest.Start(t, app.Config{Files: folder, Redirects: map[string]string{"/from-go": "/about"}})
	folder.current.Store(new(version(1, "weir.yaml", "bare-default: true\nredirects: {/from-file: /about}\npublic-url: https://example.com/x")))
	if err := site.Reload(t.Context()); err != nil {
		t.Fatal(err)
	}
	site.Get("/de/about").Expect(http.StatusOK)
	site.Get("/from-go").Follow().Expect(http.StatusOK, "about")
	site.Get("/from-file").Expect(http.StatusNotFound)
	if got := site.Get("/about").Status; got != http.StatusOK || !strings.Contains(site.Log(), "next start\" setting=public-url") {
		t.Errorf("the bare default answers %d, and the log is %s", got, site.Log())
	}
}

func TestAPageAndItsFormHaveTheirOwnLanes(t *testing.T) {
	t.Parallel()
	entered, leave := make(chan bool), make(chan bool)
	lanes := map[string]render.LimiterConfig{"fast": {Slots: 1}, "uploads": {Slots: 1}}
	site := apptest.Start(t, app.Config{Files: shop(), Lanes: lanes}, echo("/files", counting(nil), app.Lane("fast")), func(s *app.Site) {
		s.Form("/files", "echo", func(context.Context, *app.Request) (any, error) {
			entered <- true
			return <-leave, nil
		}, app.Lane("uploads"))
	})
	var upload sync.WaitGroup
	upload.Go(func() { site.Post("/en/files", nil).Expect(http.StatusOK) })
	<-entered
	site.Get("/en/files").Expect(http.StatusOK)
	close(leave)
	upload.Wait()
}

// twoServers share a database and a Redis, and each has a folder of its own.
func twoServers(t *testing.T) (sites [2]*sitetest.Site, folders [2]*deployment) {
	redis, dataDir := testenv.Redis(t), t.TempDir()
	for i := range sites {
		folders[i] = deployed(version(1))
		sites[i] = sitetest.Start(t, app.Config{Files: folders[i], Redis: redis.URL, DataDir: dataDir})
	}
	return sites, folders
}

func TestAPartThatGoesWhileItIsListedIsMissed(t *testing.T) {
	t.Parallel()
	folder := deployed(version(1))
	site := apptest.Start(t, app.Config{Files: folder})
	for moment := range 4 {
		folder.current.Store(new(version(1)))
		var opened int
		folder.opening.Store(new(func(name string) {
			if name == "weir.yaml" {
				if opened++; opened > moment {
					folder.current.Store(new(without(version(2), "weir.yaml")))
				}
			}
		}))
		if site.Reload(t.Context()) == nil {
			t.Fatalf("a folder that lost weir.yaml at its opening number %d was taken", moment+1)
		}
	}
}

func TestAPeerWhoseFolderIsAwayKeepsItsRelease(t *testing.T) {
	t.Parallel()
	for cause, files := range map[string]*fstest.MapFS{"cannot open the site folder": nil, "locales: has gone": new(without(version(2), "locales"))} {
		t.Run(cause, func(t *testing.T) {
			sites, folders := twoServers(t)
			failed := func() bool { return strings.Contains(sites[0].Admin(http.MethodGet, "/api/servers", "").Body, cause) }
			folders[0].current.Store(new(version(2)))
			folders[1].current.Store(files)
			expect(t, sites[0].Admin(http.MethodPost, "/api/invalidate", "{}"), http.StatusOK)
			testenv.Eventually(t, "the list of servers shows the failure", failed)
			expect(t, sites[1].Get("/de/"), http.StatusOK, shows(1))
			testenv.Eventually(t, "an error is logged", func() bool { return strings.Contains(sites[1].Log(), "level=ERROR") })

			folders[1].current.Store(new(version(2)))
			expect(t, sites[0].Admin(http.MethodPost, "/api/invalidate", "{}"), http.StatusOK)
			testenv.Eventually(t, "the failure clears", func() bool { return !failed() })
			expect(t, sites[1].Get("/de/"), http.StatusOK, shows(2))
		})
	}
}

// Each edit changes two messages in one commit: one of the page's locale, and one that it falls back to.
// So a page that is of one release at one revision shows one number before the bar, and one after it.
func TestReleasesEditsAndReadsOnTwoServers(t *testing.T) {
	t.Parallel()
	sites, folders := twoServers(t)
	page := regexp.MustCompile(`^view(\d+) .* \| (\w+) (\w+)$`)
	var sound sync.Map
	sound.Store("1", 1)
	var stop atomic.Bool
	var readers sync.WaitGroup
	defer readers.Wait()
	defer stop.Store(true)
	for _, site := range sites {
		readers.Go(func() {
			for !stop.Load() {
				res := site.Get("/de/")
				found := page.FindStringSubmatch(res.Body)
				if found == nil {
					t.Errorf("status %d: %.200s", res.Status, res.Body)
					return
				}
				if n, ok := sound.Load(found[1]); !ok || !strings.HasPrefix(res.Body, shows(n.(int))) || found[2] != found[3] {
					t.Errorf("a page of no sound release at no revision: %s", res.Body)
					return
				}
			}
		})
	}

	random := rand.New(rand.NewPCG(11, 0))
	lastRelease, lastEdit := 1, "none"
	for step := 2; step < 36; step++ {
		site := sites[random.IntN(2)]
		switch random.IntN(3) {
		case 0:
			lastEdit = fmt.Sprint("edit", step)
			drafts := []i18n.Draft{{Locale: "de", Key: "note", Text: lastEdit}, {Locale: "en", Key: "footer", Text: lastEdit}}
			if err := site.Catalog().SaveAll(t.Context(), drafts, 0); err != nil {
				t.Fatal(err)
			}
		case 1:
			lastRelease = step
			sound.Store(fmt.Sprint(step), step)
			for _, folder := range folders {
				folder.current.Store(new(version(step)))
			}
			if err := site.Catalog().Invalidate(t.Context(), ""); err != nil {
				t.Fatal(err)
			}
		default:
			broken := brokenVersions(step)
			files := broken[slices.Sorted(maps.Keys(broken))[random.IntN(len(broken))]]
			for _, folder := range folders {
				folder.current.Store(&files)
			}
			if site.Catalog().Invalidate(t.Context(), "") == nil {
				t.Fatalf("step %d: a broken release was taken", step)
			}
		}
	}
	for _, folder := range folders {
		folder.current.Store(new(version(lastRelease)))
	}
	if err := sites[0].Catalog().Invalidate(t.Context(), ""); err != nil {
		t.Fatal(err)
	}
	for _, site := range sites {
		testenv.Eventually(t, "the last release and edit show", func() bool {
			body := site.Get("/de/").Body
			return strings.HasPrefix(body, shows(lastRelease)) && strings.HasSuffix(body, lastEdit)
		})
	}
}
