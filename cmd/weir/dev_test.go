package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"html/template"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
)

// listen returns a function that waits for an event of the reload script's stream to hold text.
func listen(t *testing.T, s *server) func(text string) string {
	client := http.Client{Timeout: 2 * time.Minute}
	response, err := client.Get("http://" + s.addr + "/.weir/events")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { response.Body.Close() })
	events := bufio.NewScanner(response.Body)
	return func(text string) string {
		t.Helper()
		for events.Scan() {
			if strings.Contains(events.Text(), text) {
				return events.Text()
			}
		}
		t.Fatalf("no event holds %s:\n%s", text, s)
		return ""
	}
}

// replace saves a file in one step, so that the server never loads it half written.
func replace(t *testing.T, dir, name, text string) {
	t.Helper()
	writeFiles(t, dir, map[string]string{".draft": text})
	if err := os.Rename(filepath.Join(dir, ".draft"), filepath.Join(dir, name)); err != nil {
		t.Fatal(err)
	}
}

// Not parallel: a process that another test starts could hold the admin port while the site restarts.
func TestDevFollowsTheFiles(t *testing.T) {
	const index = "views/pages/index.html"
	dir := writeFiles(t, smallSite(t), map[string]string{index: "<p>\n{{if}}"})
	s := start(t, "dev", dir)
	await := listen(t, s)

	await(`"file":"views/pages/index.html","line":2`)
	if status, page := s.get(t, "/en/"); status != http.StatusInternalServerError || !strings.Contains(page, "index.html:2") {
		t.Errorf("a site that is broken at the start gives %d:\n%s", status, page)
	}

	replace(t, dir, index, `<p>{{t "hello"}}!</p>`)
	await(`"loaded":true,"problems":[]`)
	s.shows(t, "/de/", "Hallo!")
	if _, page := s.get(t, "/en-XA/"); !strings.Contains(page, "!</p>") || strings.Contains(page, "Hello") {
		t.Errorf("the pseudo-locale gives %s", page)
	}

	replace(t, dir, index, `<p>{{t "hello"}}!</p>{{t "typo"}}`)
	await(`"loaded":true,"problems":[{"severity":"error","code":"view-message"`)
	if strings.Contains(s.String(), "problem=") {
		t.Errorf("the site logs what check prints:\n%s", s)
	}

	replace(t, dir, "locales/de.json", "{\n\n,}")
	event := await(`"file":"locales/de.json","line":3`)
	if strings.Contains(event, "broken-site") {
		t.Errorf("the error shows twice: %s", event)
	}
	_, page := s.get(t, "/de/")
	if build := regexp.MustCompile(`data-build="(\w+)"`).FindStringSubmatch(page); !strings.Contains(page, "Hallo!") || !strings.Contains(event, build[1]) {
		t.Errorf("a failed reload must keep the old site and its build:\n%s\n%s", page, event)
	}

	writeFiles(t, dir, map[string]string{"locales/de.json": `{"hello": "Servus"}`, "views/pages/new/page.html": "one"})
	s.shows(t, "/de/", "Servus!")
	s.shows(t, "/de/new/page", "one")
	writeFiles(t, dir, map[string]string{"views/pages/new/page.html": "two"})
	s.shows(t, "/de/new/page", "two")

	replace(t, dir, "weir.yaml", "slugz: 1")
	await(`"file":"weir.yaml","line":1`)
	replace(t, dir, "weir.yaml", "slugs: {/new/page: {de: /}}")
	await(`"code":"broken-site"`)
	s.shows(t, "/de/new/page", "two")
	replace(t, dir, "weir.yaml", "slugs: {/new/page: {de: /neu}}")
	s.shows(t, "/de/neu", "two")
	if code := s.stop(); code != 0 {
		t.Errorf("exit code %d:\n%s", code, s)
	}
}

func TestDevShowsWarningsAndKeepsReloading(t *testing.T) {
	t.Setenv("WEIR_ADMIN_TOKEN", sitetest.Token)
	dir := writeFiles(t, smallSite(t), map[string]string{"weir.yaml": "rate-limits: [{per: address, rate: 1/h}]"})
	elsewhere := writeFiles(t, t.TempDir(), map[string]string{"fr.json": `{"hello": "Salut"}`})
	if err := os.Symlink(filepath.Join(elsewhere, "fr.json"), filepath.Join(dir, "locales/fr.json")); err != nil {
		t.Fatal(err)
	}
	s := start(t, "dev", dir)
	await := listen(t, s)
	s.shows(t, "/fr/", "Salut")
	replace(t, elsewhere, "fr.json", `{"hello": "Bonjour"}`)
	s.shows(t, "/fr/", "Bonjour")

	replace(t, dir, "locales/cz.json", `{"hello": "Ahoj"}`)
	await(`"file":"locales/cz.json"`)
	if err := os.Remove(filepath.Join(dir, "locales/cz.json")); err != nil {
		t.Fatal(err)
	}
	replace(t, dir, "views/pages/blank.html", `{{define "content"}}Hi{{end}}`)
	await(`"code":"blank-page"`)

	if status, body := request(t, http.MethodPut, "http://"+s.admin+"/api/messages", sitetest.Token, `{"locale":"de","key":"hello","message":"Servus"}`); status != http.StatusOK {
		t.Fatal(status, body)
	}
	replace(t, dir, "locales/de.json", `{"hello": "Moin"}`)
	await(`"code":"hidden-by-edit"`)
}

// runAsProgram is the user's program in TestDevRunsAGoProject. Its Files stand for an embedded copy that is out of date.
func runAsProgram() {
	if _, err := os.Stat("crash"); err == nil {
		log.Fatal("no database")
	}
	for _, err := os.Stat("wait"); err == nil; _, err = os.Stat("wait") {
		log.Print("migrating")
		time.Sleep(20 * time.Millisecond)
	}
	site, err := app.New(app.Config{Files: fstest.MapFS{}, Funcs: template.FuncMap{"pid": os.Getpid}})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := site.Run(ctx); err != nil {
		log.Fatal(err)
	}
}

// fakeGo stands for the go command, which would take long: the program that it builds is this test.
const fakeGo = `#!/bin/sh
[ "$1" = build ] || exit 0
if grep -q typo main.go; then printf '# site\n./main.go:2:1: undefined: typo\n' >&2; exit 1; fi
ln -sf "$TEST_BINARY" "$3"
`

func TestDevRunsAGoProject(t *testing.T) {
	const index, broken = "site/views/pages/index.html", "package main\ntypo"
	dir := writeFiles(t, t.TempDir(), map[string]string{
		"go.mod": "module site", "main.go": broken, "site/locales/en.json": "{}", index: "one {{pid}}.", ".bin/go": fakeGo,
	})
	binary, err := os.Executable()
	if err := errors.Join(err, os.Chmod(filepath.Join(dir, ".bin/go"), 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TEST_BINARY", binary)
	t.Setenv("PATH", filepath.Join(dir, ".bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	s := start(t, "dev", dir)
	save := func(name, text, outcome string) (page string) {
		t.Helper()
		before := strings.Count(s.String(), outcome)
		replace(t, dir, name, text)
		testenv.Eventually(t, outcome, func() bool { return strings.Count(s.String(), outcome) > before })
		_, page = s.get(t, "/en/")
		return page[strings.Index(page, "</script>"):]
	}
	const compileError = `"file":"main.go","line":2,"text":"undefined: typo","source":[{"number":1`
	listen(t, s)(compileError)

	first := save("main.go", "package main", "loaded in")
	second := save(index, "two {{pid}}.", "loaded in")
	if second != strings.Replace(first, "one", "two", 1) || strings.Contains(s.String(), "broken-view") {
		t.Errorf("a saved view must show in the same process: %q, then %q\n%s", first, second, s)
	}
	if page := save("main.go", broken, "not loaded"); page != second {
		t.Errorf("the old program must serve while the new one does not compile: %q", page)
	}
	listen(t, s)(compileError)

	writeFiles(t, dir, map[string]string{"wait": ""})
	loads := strings.Count(s.String(), "loaded in")
	replace(t, dir, "main.go", "package main\n\n")
	testenv.Eventually(t, "the restart", func() bool { return strings.Contains(s.String(), "migrating") })
	early, err := net.Dial("tcp", s.addr)
	if err := errors.Join(err, os.Remove(filepath.Join(dir, "wait"))); err != nil {
		t.Fatal("while the program restarts:", err)
	}
	defer early.Close()
	fmt.Fprint(early, "GET /en/ HTTP/1.0\r\nHost: localhost\r\n\r\n")
	if answer, err := io.ReadAll(early); !strings.Contains(string(answer), "two") {
		t.Errorf("a request that came during the restart got %q, %v", answer, err)
	}
	testenv.Eventually(t, "the report", func() bool { return strings.Count(s.String(), "loaded in") > loads })

	writeFiles(t, dir, map[string]string{"crash": ""})
	if page := save("main.go", "package main", "not loaded"); !strings.Contains(page, "no database") {
		t.Errorf("a program that stops gives %q", page)
	}
	if err := os.Remove(filepath.Join(dir, "crash")); err != nil {
		t.Fatal(err)
	}
	if page := save("main.go", "package main\n", "loaded in"); page == second || !strings.Contains(page, "two") {
		t.Errorf("saved code must run in a new process: %q", page)
	}
}
