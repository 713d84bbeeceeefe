package main

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/cmd/weir/internal/check"
)

func TestCheckReportsAndWrites(t *testing.T) {
	dir := writeFiles(t, smallSite(t), map[string]string{"views/pages/more.html": "\n{{t \"more\"}}"})
	weir(t, "", "check", dir).want(t, exitFailed, filepath.Join(dir, "views/pages/more.html")+":2: error", "1 error, 0 warnings")

	var report check.Report
	if err := json.Unmarshal([]byte(weir(t, "", "check", dir, "--write", "--json").want(t, 0, "Added 1 key").out), &report); err != nil {
		t.Fatal(err)
	}
	if report.Warnings != 1 || report.Problems[0].Code != "missing" || report.Coverage[1].Percent != 66 {
		t.Errorf("report: %+v", report)
	}
	if got := readFile(t, dir, "locales/en.json"); !strings.HasPrefix(got, `{"hello": "Hello", "bye": "Bye",`) {
		t.Errorf("en.json is %s", got)
	}
}

func TestCheckOfALargeSiteFitsAScreen(t *testing.T) {
	site := map[string]string{"views/pages/index.html": `{{t "k0"}}`, "locales/german.json": `{"k0": "x"}`}
	for i, locale := range strings.Fields(`en de pl ar ja fr es it pt nl sv da fi cs sk hu ro bg el tr
		ru uk he hi th vi id ms ko zh ca hr sl et lv lt fa ur bn ta`) {
		var messages []string
		for key := range 100 - i {
			messages = append(messages, fmt.Sprintf(`"k%d": "Text {name}"`, key))
		}
		if i > 0 {
			messages[1], messages[2] = `"k1": "{oops"`, `"k2": "Text"`
		}
		site["locales/"+locale+".json"] = "{" + strings.Join(messages, ",\n") + "}"
	}
	dir := writeFiles(t, t.TempDir(), site)
	out := weir(t, "", "check", dir).want(t, exitFailed, "name it de.json", "[view-message]", "780 missing", "ta 60%", "41 errors, 942 warnings").out
	if lines := strings.Count(out, "\n"); lines > 23 {
		t.Errorf("%d lines:\n%s", lines, out)
	}
	weir(t, "", "check", dir, "--locale", "PL").want(t, exitFailed, `"k99": not translated into pl`, "1 error, 3 warnings")
	if out := weir(t, "", "check", dir, "--all").out; strings.Count(out, "[missing]") != 780 {
		t.Errorf("--all printed %d of 780", strings.Count(out, "[missing]"))
	}
}

func TestCheckCrawlsARunningSite(t *testing.T) {
	dir := writeFiles(t, smallSite(t), map[string]string{"views/pages/index.html": `{{t "hello"}}{{alternates}}<a href="{{url "/gone"}}">`})
	server := httptest.NewServer(apptest.Start(t, app.Config{Files: os.DirFS(dir)}).Handler())
	defer server.Close()
	weir(t, "", "check", server.URL).want(t, exitFailed, server.URL+"/de/: error: the link "+server.URL+"/de/gone answers 404", "checked: all 4", "2 errors", "] 1/")
	weir(t, "", "check", server.URL, "--max-pages=1").want(t, 0, "checked: the first 1")
}
