package main

import (
	"bufio"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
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
	await(`"problems":[]`)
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
