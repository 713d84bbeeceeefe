package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCapacity(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") != "a=1, b=2" {
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer site.Close()
	report := filepath.Join(t.TempDir(), "report.html")
	res := weir(t, "", "capacity", site.URL, "--json", "--report", report, "-H", "Cookie: a=1, b=2",
		"--start-rate=20", "--max-rate=40", "--step=300ms", "--p95=30s").want(t, 0, "20/s", "held")
	var result struct {
		Rate  int    `json:"max_safe_rate"`
		Limit string `json:"limit"`
	}
	if err := json.Unmarshal([]byte(res.out), &result); err != nil || result.Rate != 40 || result.Limit != "max_rate" {
		t.Errorf("%v in\n%s", err, res.out)
	}
	if html, err := os.ReadFile(report); err != nil || !strings.Contains(string(html), "Safe at 40 pages a second") {
		t.Errorf("report: %v\n%s", err, html)
	}

	weir(t, "", "capacity", site.URL).want(t, exitFailed, "403")
	weir(t, "", "capacity", site.URL, "-H", "Cookie").want(t, exitFailed, "Name: value")
	weir(t, "", "capacity", site.URL, "--report", filepath.Join(report+".d", "r.html")).want(t, exitFailed, "report:")
}
