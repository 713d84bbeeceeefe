package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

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
