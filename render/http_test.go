package render

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/middleware/recover"

	"github.com/weir/weir/internal/testenv"
)

type reply struct {
	StatusCode int
	Header     http.Header
}

func fetch(t *testing.T, app *fiber.App, method string, headers ...string) (reply, string) {
	t.Helper()
	request := httptest.NewRequest(method, "/", nil)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := app.Test(request, -1)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply{response.StatusCode, response.Header}, string(body)
}

// refusingApp answers every request with the busy page, under the policy in X-Policy.
func refusingApp(t *testing.T, cfg LimiterConfig) *fiber.App {
	cfg.Pressure = PressureFunc(func() bool { return true })
	app := fiber.New()
	app.Use(func(c *fiber.Ctx) error {
		if policy := c.Get("X-Policy"); policy != "" {
			c.Set(fiber.HeaderContentSecurityPolicy, policy)
		}
		return c.Next()
	}, newLimiter(t, cfg).Middleware())
	return app
}

func TestRefusalSuitsTheClient(t *testing.T) {
	app := refusingApp(t, LimiterConfig{Busy: NewBusyPage([]byte("<body>Chwileczkę</BODY>"))})
	delays := map[string]bool{}
	for range 100 {
		response, body := fetch(t, app, "GET", "Accept", "text/html,application/json")
		if response.StatusCode != http.StatusServiceUnavailable || response.Header.Get("Cache-Control") != "no-store" ||
			!strings.HasPrefix(body, "<body>Chwileczkę<noscript") || !strings.HasSuffix(body, "</script></BODY>") {
			t.Fatalf("%d %v %s", response.StatusCode, response.Header, body)
		}
		delays[response.Header.Get("Retry-After")] = true
	}
	if len(delays) != 4 || !delays["2"] || !delays["5"] {
		t.Errorf("Retry-After was %v", delays)
	}
	if _, body := fetch(t, app, "POST"); body != "<body>Chwileczkę</BODY>" {
		t.Errorf("a form's refusal is %s", body)
	}
	response, body := fetch(t, app, "GET", "Accept", "application/json")
	var problem struct{ Status int }
	if err := json.Unmarshal([]byte(body), &problem); err != nil || problem.Status != 503 || response.Header.Get("Retry-After") == "" {
		t.Errorf("an API client got %v %s", response.Header, body)
	}
}

func TestPolicyGainsTheScriptsHash(t *testing.T) {
	app := refusingApp(t, LimiterConfig{})
	for policy, want := range map[string]string{
		"default-src 'self'":                           "default-src 'self' HASH",
		"default-src 'self'; script-src 'none'":        "default-src 'self';script-src HASH",
		"script-src a; Script-Src-Elem b; img-src *":   "script-src a;Script-Src-Elem b HASH; img-src *",
		"script-src 'unsafe-inline'":                   "script-src 'unsafe-inline'",
		"script-src 'unsafe-inline' 'nonce-abc'":       "script-src 'unsafe-inline' 'nonce-abc' HASH",
		"frame-ancestors 'none'; form-action 'self';;": "frame-ancestors 'none'; form-action 'self';;",
	} {
		response, body := fetch(t, app, "GET", "X-Policy", policy)
		sum := sha256.Sum256([]byte(regexp.MustCompile(`<script[^>]*>(.*)</script>`).FindStringSubmatch(body)[1]))
		want = strings.Replace(want, "HASH", "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'", 1)
		if got := response.Header.Get("Content-Security-Policy"); got != want {
			t.Errorf("%s became %s", policy, got)
		}
	}
}

func rankOf(p Priority) string { return fmt.Sprintf(`data-rank="%d"`, p-Low) }

func TestPriorityOfRequests(t *testing.T) {
	app := refusingApp(t, LimiterConfig{})
	const site, retry = "Sec-Fetch-Site", "http://example.com/en/?weir-retry="
	for _, c := range []struct {
		want    Priority
		headers []string
	}{
		{Normal, nil},
		{Normal, []string{site, "none"}},
		{Normal, []string{site, "cross-site", "Referer", "http://example.com/"}},
		{Normal, []string{"Referer", "http://example.com.example.org/"}},
		{Normal, []string{"User-Agent", "Mozilla/5.0 (Linux; Android 10; CUBOT X30) Chrome/120.0 Mobile"}},
		{High, []string{site, "same-origin"}},
		{High, []string{"Referer", "http://example.com/en/"}},
		{Low, []string{site, "same-origin", "Sec-Purpose", "prefetch;prerender"}},
		{Low, []string{site, "same-origin", "User-Agent", "Mozilla/5.0 (compatible; Googlebot/2.1)"}},
		{Low, []string{"User-Agent", "Bytespider"}},
		{Normal, []string{site, "same-origin", "Referer", retry + "1.3"}},
		{High, []string{site, "same-origin", "Referer", retry + "2.1"}},
		{Low, []string{"User-Agent", "AhrefsBot", "Referer", retry + "2.1"}},
		{High, []string{site, "same-origin", "Referer", retry + "!"}},
	} {
		if _, body := fetch(t, app, "GET", c.headers...); !strings.Contains(body, rankOf(c.want)) {
			t.Errorf("%v: want priority %d", c.headers, c.want)
		}
	}
	app = refusingApp(t, LimiterConfig{Priority: func(*fiber.Ctx) Priority { return 99 }})
	if _, body := fetch(t, app, "GET"); !strings.Contains(body, rankOf(High)) {
		t.Error("a priority above High does not count as High")
	}
}

func TestMiddlewareSetsADeadlineAndSurvivesAPanic(t *testing.T) {
	l := newLimiter(t, LimiterConfig{Slots: 1})
	app := fiber.New()
	app.Use(recover.New(), l.Middleware())
	app.Post("/", func(*fiber.Ctx) error { panic("boom") })
	app.Get("/", func(c *fiber.Ctx) error {
		_, ok := c.UserContext().Deadline()
		return c.JSON(ok)
	})
	if response, _ := fetch(t, app, "POST"); response.StatusCode != http.StatusInternalServerError {
		t.Fatal(response.StatusCode)
	}
	if _, body := fetch(t, app, "GET"); body != "true" {
		t.Fatal(body)
	}
}

func TestClientThatLeftIsNotRendered(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot tell that a client has left")
	}
	l := newLimiter(t, LimiterConfig{Slots: 1, Deadline: time.Minute, MaxWait: time.Minute})
	release := make(chan struct{})
	var rendered atomic.Int32
	app := fiber.New(fiber.Config{DisableStartupMessage: true})
	app.Get("/", l.Middleware(), func(*fiber.Ctx) error {
		<-release
		rendered.Add(1)
		return nil
	})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	go func() { _ = app.Listener(listener) }()
	t.Cleanup(func() { _ = app.Shutdown() })

	var conns []net.Conn
	for i := range 3 {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
		testenv.Eventually(t, "the request arrives", func() bool { s := l.Stats(); return s.Active == 1 && s.Waiting == i })
		conns = append(conns, conn)
	}
	conns[1].Close()
	close(release)
	testenv.Eventually(t, "the queue drains", func() bool { s := l.Stats(); return s.Active+s.Waiting == 0 })
	if n, left := rendered.Load(), l.Stats().Refused[ClientLeft]; n != 2 || left != 1 {
		t.Fatalf("%d rendered, %d left", n, left)
	}
}
