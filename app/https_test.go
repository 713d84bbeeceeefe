package app_test

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

type secureSite struct {
	*sitetest.Site
	dir   string
	trust *tls.Config
}

func startSecure(t *testing.T, cfg app.Config, declare ...func(*app.Site)) secureSite {
	s := secureSite{dir: t.TempDir()}
	cfg.Files = shop()
	cfg.TLSCert, cfg.TLSKey, s.trust = testenv.Certificate(t, s.dir)
	s.Site = sitetest.Start(t, cfg, declare...)
	return s
}

// visitor returns a visitor who speaks only the given major version of HTTP.
func (s secureSite) visitor(t *testing.T, version int) *apptest.Visitor {
	transport := &http.Transport{TLSClientConfig: s.trust.Clone(), Protocols: new(http.Protocols)}
	transport.Protocols.SetHTTP1(version == 1)
	transport.Protocols.SetHTTP2(version == 2)
	t.Cleanup(transport.CloseIdleConnections)
	return apptest.NewVisitor(t, "https://"+s.Addr(), transport)
}

func TestBothVersionsOfHTTPKeepTheLimits(t *testing.T) {
	t.Parallel()
	site := startSecure(t, app.Config{}, func(site *app.Site) {
		site.Fiber().Get("/how", func(c *fiber.Ctx) error {
			site.Session(c).Set("seen", "1")
			return c.SendString(c.BaseURL() + " " + c.IP())
		})
		site.Form("/form", "echo", func(_ context.Context, r *app.Request) (any, error) { return len(r.Field("text")), nil })
	})
	for version := 1; version <= 2; version++ {
		v := site.visitor(t, version)
		v.Get("/de/").Expect(200, "Hallo")
		v.Get("/sitemap.xml").Expect(200, "https://"+site.Addr()+"/de/")
		wantHeader(t, v.Get("/how").Expect(200, "https://"+site.Addr()+" 127.0.0.1"), "Set-Cookie", "Secure; SameSite=Lax")
		v.Post("/en/form", url.Values{"text": {strings.Repeat("x", 900_000)}}).Expect(200, "900000")
		v.Get("/de/", "X-Long", strings.Repeat("x", 15_000)).Expect(200)
		v.Get("/de/", "X-Long", strings.Repeat("x", 16_400)).Expect(http.StatusRequestHeaderFieldsTooLarge)
		v.Get("/static/%2e%2e/weir.yaml").Expect(404)
	}
	site.visitor(t, 2).Post("/en/form", url.Values{"text": {strings.Repeat("x", 1<<20)}}).Expect(http.StatusRequestEntityTooLarge)
	site.Get("/de/").Expect(400, "use https://")
}

// waitingPage declares a page whose loaders say that they have begun, and end when told to.
func waitingPage(begun chan<- struct{}, release <-chan struct{}) func(*app.Site) {
	return func(site *app.Site) {
		site.Page("/wait", "echo", func(context.Context, *app.Request) (any, error) {
			begun <- struct{}{}
			<-release
			return "done", nil
		})
	}
}

func TestAnOpenStreamSurvivesEvictionAndShutdown(t *testing.T) {
	t.Parallel()
	begun, release := make(chan struct{}), make(chan struct{})
	site := startSecure(t, app.Config{MaxConnections: 1, Limiter: render.LimiterConfig{Slots: 4, Deadline: time.Minute}}, waitingPage(begun, release))
	var all sync.WaitGroup
	for range 2 { // the second connection makes the first give up its place
		all.Go(func() { site.visitor(t, 2).Get("/en/wait").Expect(200, "done") })
		<-begun
	}
	all.Go(func() { _ = site.Stop() })
	testenv.Eventually(t, "the listener closes", func() bool {
		conn, err := net.Dial("tcp", site.Addr())
		return err != nil || conn.Close() != nil
	})
	close(release)
	all.Wait()
}

func TestStreamsAreBoundedAcrossConnections(t *testing.T) {
	t.Parallel()
	begun, release := make(chan struct{}), make(chan struct{})
	site := startSecure(t, app.Config{MaxConnections: 8, Limiter: render.LimiterConfig{Slots: 20, Deadline: time.Minute}}, waitingPage(begun, release))
	greedy := site.visitor(t, 2)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { greedy.Get("/en/wait").Expect(200) })
		<-begun
	}
	wantHeader(t, greedy.Get("/en/").Expect(503), "Retry-After", "5")
	site.visitor(t, 2).Get("/en/").Expect(200)
	close(release)
	all.Wait()
}

func TestUnfinishedHandshakesEndNoVisit(t *testing.T) {
	t.Parallel()
	site := startSecure(t, app.Config{MaxConnections: 8})
	visit, err := tls.Dial("tcp", site.Addr(), site.trust)
	if err != nil {
		t.Fatal(err)
	}
	defer visit.Close()
	ask := func() {
		answer := make([]byte, 4096)
		_, _ = visit.Write([]byte("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"))
		if n, err := visit.Read(answer); !strings.HasPrefix(string(answer[:n]), "HTTP/1.1 200") {
			t.Fatalf("got %q, %v", answer[:n], err)
		}
	}
	ask()
	for range 30 {
		silent, err := net.Dial("tcp", site.Addr())
		if err != nil {
			t.Fatal(err)
		}
		defer silent.Close()
	}
	site.visitor(t, 1).Get("/en/").Expect(200)
	ask()
}

func TestCertificateFilesAreFollowed(t *testing.T) {
	t.Parallel()
	site := startSecure(t, app.Config{AdminTLS: "on"})
	trusted := func(addr string, trust *tls.Config) bool {
		conn, err := tls.Dial("tcp", addr, trust)
		return err == nil && conn.Close() == nil
	}
	if err := os.WriteFile(site.dir+"/key.pem", []byte("half written"), 0o600); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the broken key is logged", func() bool { return strings.Contains(site.Log(), "earlier one stays") })
	if !trusted(site.Addr(), site.trust) {
		t.Error("the earlier certificate is gone")
	}
	_, _, renewed := testenv.Certificate(t, site.dir)
	testenv.Eventually(t, "both listeners have the new one", func() bool { return trusted(site.Addr(), renewed) && trusted(site.AdminAddr(), renewed) })
}

func TestPlainHTTPIsRedirected(t *testing.T) {
	t.Parallel()
	addr := testenv.FreeAddr(t)
	startSecure(t, app.Config{RedirectAddr: addr, PublicURL: "https://example.com", Domains: map[string]string{"de": "https://example.de:8443"}})
	proxy := &http.Transport{DisableKeepAlives: true, DialContext: func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", addr) }}
	v := apptest.NewVisitor(t, "http://example.com", proxy)
	wantHeader(t, v.Get("http://EXAMPLE.de/a%2Fb?q=1").Expect(301), "Location", "https://example.de:8443/a%2Fb?q=1")
	wantHeader(t, v.Post("http://other.test//x", nil).Expect(308), "Location", "https://example.com//x")
}

func TestTLSSettingsAreChecked(t *testing.T) {
	t.Parallel()
	for yaml, want := range map[string]string{
		"tls-cert: a.pem": "go together", "acme: true": "needs public-url", "admin-tls: on": "need a certificate", "admin-tls: yes": "auto, on or off",
		"{acme: true, public-url: 'https://10.0.0.1'}": "public domain name", "{acme: true, public-url: 'http://example.com'}": "needs https://",
	} {
		if _, err := (app.Config{Files: shop("weir.yaml", yaml)}).Resolve(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", yaml, err, want)
		}
	}
	apptest.Start(t, app.Config{Files: shop("weir.yaml", "{tls-cert: absent.pem, tls-key: absent.pem}")}).Get("/en/").Expect(200)
}

func TestEverySizeOfResponseArrivesWhole(t *testing.T) {
	t.Parallel()
	sized := func(site *app.Site) {
		site.Fiber().Get("/sized", func(c *fiber.Ctx) error { return c.SendString(strings.Repeat("x", c.QueryInt("n"))) })
	}
	secure := startSecure(t, app.Config{}, sized)
	for _, v := range []*apptest.Visitor{sitetest.Start(t, app.Config{Files: shop()}, sized).Visitor, secure.visitor(t, 1), secure.visitor(t, 2)} {
		for _, n := range []int{1, 3900, 4096, 4097, 8192, 20_000, 3, 1 << 20} {
			path := "/sized?n=" + strconv.Itoa(n)
			if head, got := v.Do(http.MethodHead, path, "").Expect(200), v.Get(path).Expect(200); head.Body != "" || got.Body != strings.Repeat("x", n) {
				t.Errorf("%s has %d bytes", got.URL, len(got.Body))
			}
		}
	}
}
