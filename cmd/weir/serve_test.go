package main

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/weir/weir/internal/testenv"
)

// A server is a running "weir serve" or "weir dev".
type server struct {
	addr, admin string
	stop        func() int // returns the exit code

	mu     sync.Mutex
	output strings.Builder
}

func (s *server) Write(text []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.Write(text)
}

func (s *server) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.output.String()
}

// start runs a command that serves on free ports, until the test ends.
func start(t *testing.T, args ...string) *server {
	t.Helper()
	s := &server{addr: testenv.FreeAddr(t), admin: testenv.FreeAddr(t)}
	args = append(args, "--addr", s.addr, "--admin-addr", s.admin, "--drain-delay", "1ms")
	ctx, cancel := context.WithCancel(t.Context())
	code := make(chan int, 1)
	go func() { code <- run(ctx, &console{nil, s, s}, args) }()
	s.stop = sync.OnceValue(func() int { cancel(); return <-code })
	t.Cleanup(func() { s.stop() })
	testenv.Eventually(t, "the start-up message", func() bool {
		if len(code) > 0 {
			t.Fatalf("the server stopped:\n%s", s)
		}
		return strings.Contains(s.String(), "Weir is")
	})
	return s
}

func request(t *testing.T, method, url, token, body string) (int, string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	r.Close = true
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
		r.Header.Set("Content-Type", "application/json")
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

func (s *server) get(t *testing.T, path string) (int, string) {
	t.Helper()
	return request(t, http.MethodGet, "http://"+s.addr+path, "", "")
}

// shows waits until a page holds text.
func (s *server) shows(t *testing.T, path, text string) {
	t.Helper()
	testenv.Eventually(t, path+" shows "+text, func() bool {
		_, page := s.get(t, path)
		return strings.Contains(page, text)
	})
}

func smallSite(t *testing.T) string {
	return writeFiles(t, t.TempDir(), map[string]string{
		"locales/en.json":        `{"hello": "Hello", "bye": "Bye"}`,
		"locales/de.json":        `{"hello": "Hallo", "bye": "Tschüss"}`,
		"views/pages/index.html": `<p>{{t "hello"}} {{t "bye"}}</p>`,
	})
}

func TestServeShowsTheDemoFromAnEmptyFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	s := start(t, "serve")
	for path, text := range map[string]string{
		"/en/":          "Tea worth slowing down for",
		"/de/preise":    "24,50\u00a0€",
		"/pl/cennik":    "1 września 2026",
		"/pl/catalogue": "Zostały 42 puszki",
		"/ar/catalogue": `dir="rtl"`,
		"/ja/味わい":       "2026年5月2日摘み",
		"/en/pricing":   `hreflang="pl" href="http://` + s.addr + `/pl/cennik"`,
		"/ar/none":      "الصفحة غير موجودة",
	} {
		if _, page := s.get(t, path); !strings.Contains(page, text) {
			t.Errorf("%s lacks %q:\n%.1500s", path, text, page)
		}
	}
	if _, page := s.get(t, "/en/catalogue"); len(page) < 20<<10 || len(page) > 30_000 || strings.Count(page, "<article") != 12 {
		t.Errorf("the reference page has %d bytes and %d cards", len(page), strings.Count(page, "<article"))
	}
	if code := s.stop(); code != 0 || !strings.Contains(s.String(), "http://"+s.addr+"/") {
		t.Errorf("exit code %d:\n%s", code, s)
	}
}

func TestServeInASiteServesThatSite(t *testing.T) {
	t.Chdir(smallSite(t))
	if _, page := start(t, "serve").get(t, "/de/"); page != "<p>Hallo Tschüss</p>" {
		t.Errorf("the page is %.200s", page)
	}
}

func TestThePrintedAddressHasTheBasePath(t *testing.T) {
	for _, command := range []string{"serve", "dev"} {
		s := start(t, command, smallSite(t), "--public-url", "https://example.com/town/")
		if !strings.Contains(s.String(), "  http://"+s.addr+"/town/\n") {
			t.Errorf("%s prints:\n%s", command, s)
		}
	}
}

func TestFlagBeatsVariableBeatsFile(t *testing.T) {
	dir := writeFiles(t, smallSite(t), map[string]string{
		"weir.yaml":              "public-url: https://file.example\nbare-default: true\ndata-dir: state",
		"views/pages/index.html": "{{canonical}}",
	})
	start(t, "serve", dir).shows(t, "/", "https://file.example/")
	t.Setenv("WEIR_PUBLIC_URL", "https://variable.example")
	start(t, "serve", dir).shows(t, "/", "https://variable.example/")
	start(t, "serve", dir, "--public-url", "https://flag.example", "--bare-default=false").shows(t, "/en/", "https://flag.example/en/")
	if _, err := os.Stat(filepath.Join(dir, "state", "weir.db")); err != nil {
		t.Errorf("the file's data folder is not within the site: %v", err)
	}
}

func TestServeExplainsWhyItCannotStart(t *testing.T) {
	broken := func(file, text string) string { return writeFiles(t, smallSite(t), map[string]string{file: text}) }
	serve := func(args ...string) result {
		return weir(t, "", append([]string{"serve", "--admin-addr", "127.0.0.1:0"}, args...)...)
	}
	serve(filepath.Join(t.TempDir(), "none")).want(t, exitFailed, "none")
	serve(t.TempDir()).want(t, exitFailed, "is not a site")
	serve(broken("weir.yaml", "adr: x")).want(t, exitFailed, `weir.yaml:1: unknown setting "adr"`)
	serve(broken("locales/de.json", "{\n,}")).want(t, exitFailed, "de.json:2")
	serve(broken("views/pages/index.html", "\n{{if}}")).want(t, exitFailed, "index.html:2")
	serve(smallSite(t), "--cache-lifetime", "soon").want(t, exitFailed, "--cache-lifetime")
	serve(smallSite(t), "--admin-token", "secret").want(t, exitUsage, "unknown flag")
	taken := start(t, "serve", smallSite(t)).addr
	serve(smallSite(t), "--addr", taken).want(t, exitFailed, taken)
}
