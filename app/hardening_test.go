package app_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

// open connects to the site and sends text.
func open(t *testing.T, site *sitetest.Site, text string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", site.Addr())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	_, _ = io.WriteString(conn, text) // the server may answer and close before it has read all
	return conn
}

func status(conn net.Conn) int {
	res, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		return 0
	}
	defer res.Body.Close()
	_, _ = io.Copy(io.Discard, res.Body)
	return res.StatusCode
}

func get(path string) string { return "GET " + path + " HTTP/1.1\r\nHost: a\r\n" }

func TestBadRequestsGetAClearAnswer(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	err := errors.Join(os.CopyFS(dir, shop("static/a.css", "a{}")),
		os.Symlink(filepath.Join(dir, "weir.yaml"), filepath.Join(dir, "static", "link")), os.Symlink(dir, filepath.Join(dir, "static", "up")))
	if err != nil {
		t.Fatal(err)
	}
	site := sitetest.Start(t, app.Config{Files: os.DirFS(dir)}, product)
	for request, want := range map[string]int{
		get("/en/") + "Cookie: a=" + strings.Repeat("x", 8000) + "\r\n":   http.StatusOK,
		get("/en/") + "Cookie: a=" + strings.Repeat("x", 17_000) + "\r\n": http.StatusRequestHeaderFieldsTooLarge,
		get("/" + strings.Repeat("a", 17_000)):                            http.StatusRequestHeaderFieldsTooLarge,
		get("/en/" + strings.Repeat("a/", 7000)):                          http.StatusNotFound,
		"POST /en/ HTTP/1.1\r\nHost: a\r\nContent-Length: 2000000\r\n":    http.StatusRequestEntityTooLarge,
		"POST /en/ HTTP/1.1\r\nHost: a\r\nContent-Length: -1\r\n":         http.StatusBadRequest,
		"nonsense\r\n":                      http.StatusBadRequest,
		get("/en/%"):                        http.StatusNotFound,
		get("/en/products/%c0%af"):          http.StatusNotFound,
		get("/en/products/\x7f"):            http.StatusBadRequest,
		get("/static/../weir.yaml"):         http.StatusNotFound,
		get("/static/%2e%2e/weir.yaml"):     http.StatusNotFound,
		get(`/static/..\weir.yaml`):         http.StatusNotFound,
		get("/static/a.css%00.txt"):         http.StatusNotFound,
		get("/static/link"):                 http.StatusNotFound,
		get("/static/up/weir.yaml"):         http.StatusNotFound,
		get("http://other.example/en/"):     http.StatusOK,
		get("http://other.example"):         http.StatusFound,
		"OPTIONS * HTTP/1.1\r\nHost: a\r\n": http.StatusNotFound,
	} {
		if got := status(open(t, site, request+"\r\n")); got != want {
			t.Errorf("%.60q: status %d, want %d", request, got, want)
		}
	}
}

func TestSlowAndIdleClientsHoldNoSlot(t *testing.T) {
	t.Parallel()
	huge := strings.Repeat("x", 16<<20)
	site := sitetest.Start(t, app.Config{Files: shop(), Limiter: render.LimiterConfig{Slots: 1, Deadline: time.Minute}},
		echo("/huge", func(*app.Request) (any, error) { return huge, nil }), echo("/page", counting(nil)))
	slowHeader := open(t, site, get("/en/page"))
	slowBody := open(t, site, "POST /en/page HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\nx")
	slowReader := open(t, site, get("/en/huge")+"\r\n")
	defer slowReader.Close()
	testenv.Eventually(t, "the huge page is rendered", func() bool { return len(stats(t, site).Traffic.Routes) == 1 })
	for i := range 5000 {
		if conn := open(t, site, get("/en/page")+"\r\n"); status(conn) != http.StatusOK {
			t.Fatalf("connection %d got no page", i)
		}
	}
	expect(t, site.Get("/en/page"), http.StatusOK)
	if header, body := status(slowHeader), status(slowBody); header != http.StatusRequestTimeout || body != http.StatusRequestTimeout {
		t.Errorf("a slow header got %d and a slow body %d", header, body)
	}
}

func TestTheOldestConnectionMakesRoom(t *testing.T) {
	t.Parallel()
	site := sitetest.Start(t, app.Config{Files: shop(), MaxConnections: 10})
	var conns []net.Conn
	for i := range 30 {
		conns = append(conns, open(t, site, get("/en/")+"\r\n"))
		if status(conns[i]) != http.StatusOK {
			t.Fatalf("connection %d got no page", i)
		}
	}
	for i, conn := range conns {
		if i < 20 {
			if _, err := conn.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
				t.Errorf("connection %d is still open: %v", i, err)
			}
		} else if fmt.Fprint(conn, get("/en/")+"\r\n"); status(conn) != http.StatusOK {
			t.Errorf("connection %d was ended", i)
		}
	}
}
