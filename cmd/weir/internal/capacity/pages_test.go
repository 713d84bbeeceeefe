package capacity

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "pages")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func urlset(locations ...string) string {
	return `<?xml version="1.0" encoding="UTF-8"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>` +
		strings.Join(locations, "</loc></url><url><loc>") + "</loc></url></urlset>"
}

// site has pages, sitemaps and redirects, and records the pages that were served.
type site struct {
	mu     sync.Mutex
	served map[string]bool
}

func (s *site) serve(w http.ResponseWriter, r *http.Request) {
	switch to := r.URL.Query().Get("to"); r.URL.Path {
	case "/redirect":
		http.Redirect(w, r, to, http.StatusFound)
	case "/index.xml":
		fmt.Fprintf(w, "<sitemapindex><sitemap><loc>%s</loc></sitemap></sitemapindex>", to)
	case "/pages.xml.gz":
		packed := gzip.NewWriter(w)
		_, _ = io.WriteString(packed, urlset(home+"a", "\n "+home+"b?x=1&amp;y=2 "))
		packed.Close()
	case "/public.xml":
		_, _ = io.WriteString(w, urlset(home+"a", "http://shop.test/b"))
	case "/loop":
		http.Redirect(w, r, "/loop", http.StatusFound)
	case "/missing":
		http.NotFound(w, r)
	default:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.served[r.Host+r.URL.RequestURI()] = true
		page(w, r)
	}
}

func visit(t *testing.T, cfg Config) (outcome, string) {
	s := &site{served: map[string]bool{}}
	cfg.MaxRate = 10
	o := simulate(t, cfg, always(s.serve))
	return o, strings.Join(slices.Sorted(maps.Keys(s.served)), " ")
}

func TestSources(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(home+"a\r\n", ""), "\x00") + "\x00"
	for _, c := range []struct {
		cfg  Config
		want string
	}{
		{Config{Source: home + "redirect?to=/en/"}, "localhost/en/"},
		{Config{Source: "http://[::1]:8/"}, "[::1]:8/"},
		{Config{Source: home, Header: http.Header{"Host": {"shop.test"}}}, "shop.test/"},
		{Config{Source: file(t, "\ufeff# pages\r\n\r\n"+home+"a\r\n "+home+"b ")}, "localhost/a localhost/b"},
		{Config{Source: file(t, utf16)}, "localhost/a"},
		{Config{Source: file(t, "/a\n/b"), Origin: home}, "localhost/a localhost/b"},
		{Config{Source: file(t, "\ufeff"+urlset(home+"a"))}, "localhost/a"},
		{Config{Source: home + "index.xml?to=" + home + "pages.xml.gz"}, "localhost/a localhost/b?x=1&y=2"},
		{Config{Source: home + "public.xml", Origin: home}, "localhost/a localhost/b"},
		{Config{Source: home + "public.xml", AllowHosts: []string{"SHOP.test"}}, "localhost/a shop.test/b"},
	} {
		if o, served := visit(t, c.cfg); o.err != nil || served != c.want {
			t.Errorf("%s: served %q, want %q; error %v", c.cfg.Source, served, c.want, o.err)
		}
	}
}

func TestBadSources(t *testing.T) {
	for source, want := range map[string]string{
		"localhost:3000":                            "starts with http://",
		"ftp://localhost/":                          "not an http://",
		home + "missing":                            "404",
		file(t, "# none\n"):                         "lists no pages",
		file(t, home+"\nURL\n"):                     `pages:2: "URL"`,
		file(t, "/a"):                               "--origin",
		file(t, urlset(home)[:120]):                 "XML syntax error",
		home + "index.xml?to=" + home:               "not a sitemap",
		home + "loop":                               "5 redirects",
		home + "index.xml?to=" + home + "index.xml": "another index",
		file(t, strings.Replace(urlset(home), "UTF-8", "ISO-8859-2", 1)): "ISO-8859-2",
	} {
		if o, _ := visit(t, Config{Source: source}); o.err == nil || !strings.Contains(o.err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, o.err, want)
		}
	}
}

func TestUnconfirmedHostsAreNeverDialed(t *testing.T) {
	const away = "http://shop.test/"
	for name, cfg := range map[string]Config{
		"page":                {Source: away},
		"lookalike":           {Source: "http://localhost@shop.test/"},
		"another confirmed":   {Source: away, AllowHosts: []string{"test", "www.shop.test"}},
		"redirect":            {Source: home + "redirect?to=" + away},
		"list":                {Source: file(t, home+"\n"+away)},
		"redirect under load": {Source: file(t, home+"\n"+home+"redirect?to="+away)},
		"sitemap":             {Source: home + "public.xml"},
		"sitemap index":       {Source: home + "index.xml?to=" + away},
		"origin":              {Source: file(t, "/a"), Origin: away},
		"admin":               {Source: home, Admin: away},
	} {
		o, _ := visit(t, cfg)
		if o.err == nil || !strings.Contains(o.err.Error(), "--allow-host shop.test") || o.dialed["shop.test:80"] {
			t.Errorf("%s: error %v, dialed %v", name, o.err, o.dialed)
		}
	}
}

func TestLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"LocalHost": true, "127.8.0.1": true, "::1": true, "::ffff:127.0.0.1": true,
		"": false, "0.0.0.0": false, "192.0.2.1": false, "localhost.test": false, "127.0.0.1.test": false,
	} {
		if loopback(host) != want {
			t.Errorf("loopback(%q) is not %v", host, want)
		}
	}
	if onlyLoopback("tcp", "192.0.2.1:80", nil) == nil {
		t.Error("localhost may resolve to any address")
	}
}
