package render

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/weir/weir/internal/admission"
	"github.com/weir/weir/internal/testenv"
)

var testKey = []byte("shared by the servers")

// solved is a pass for testKey with one solution too many, made once since that takes a while.
var solved = sync.OnceValue(func() []byte {
	z := newPasses(testKey).puzzle(minuteOf(time.Now()), admission.MinEffort)
	pass := append(z[:], "a nonce!"...)
	message := append(slices.Clone(pass), 0, 0, 0, 0)
	for counter := uint32(1); len(pass) < passSize+4; counter++ {
		binary.BigEndian.PutUint32(message[24:], counter)
		if sum := sha256.Sum256(message); sum[0] == 0 && sum[1] < 4 {
			pass = append(pass, message[24:]...)
		}
	}
	return pass
})

func TestOnlyATruePassIsValid(t *testing.T) {
	server, pass := newPasses(testKey), [passSize]byte(solved())
	made := binary.BigEndian.Uint32(pass[:])
	for minutes, want := range map[int]bool{-3: false, -2: true, 0: true, 30: true, 31: false} {
		if server.valid(&pass, made+uint32(minutes)) != want {
			t.Errorf("%d minutes after it was made, valid is %v", minutes, !want)
		}
	}
	if newPasses(nil).valid(&pass, made) {
		t.Error("it is valid on another site")
	}
	for i := range pass {
		changed := pass
		if changed[i] ^= 1; server.valid(&changed, made) {
			t.Errorf("it is valid with byte %d changed", i)
		}
	}
	if copy(pass[28:], pass[24:28]); server.valid(&pass, made) {
		t.Error("one solution counts twice")
	}
}

// full makes a limiter whose one slot and one place in the queue are taken, and returns a
// function that says what becomes of a further request.
func full(t *testing.T, cfg LimiterConfig) (send func(method string, headers ...string) (*Refusal, string)) {
	cfg.Slots, cfg.Queue, cfg.MaxWait, cfg.Deadline = 1, 1, time.Hour, time.Hour
	l, release, app := newLimiter(t, cfg), make(chan struct{}), fiber.New()
	t.Cleanup(func() { close(release) })
	for waiting := range 2 {
		go func() { _ = l.Serve(ranked(High), heldBy(release)) }()
		testenv.Eventually(t, "the lane fills", func() bool { s := l.Stats(); return s.Active == 1 && s.Waiting == waiting })
	}
	gone, leave := context.WithCancel(t.Context())
	leave() // so that a request that gets a place is refused too, and shows its priority
	var refusal *Refusal
	app.Use(func(c *fiber.Ctx) error {
		refusal, _ = errors.AsType[*Refusal](l.Serve(Ticket{Context: gone, Request: c}, nil))
		return l.cfg.Busy.Send(c, refusal)
	})
	return func(method string, headers ...string) (*Refusal, string) {
		_, body := fetch(t, app, method, headers...)
		return refusal, body
	}
}

func cookie(pass []byte) string { return "theme=dark; " + passCookie + "=" + hex.EncodeToString(pass) }

func TestPassRanksFirstAtAPersonsPace(t *testing.T) {
	send := full(t, LimiterConfig{PassKey: testKey})
	if refusal, _ := send("GET", "Cookie", cookie(bytes.Repeat([]byte{1}, passSize))); refusal.Priority != Normal {
		t.Errorf("a false pass has priority %d", refusal.Priority)
	}
	// The same work, spelt in three ways.
	spellings := []string{
		cookie(solved()[:passSize]), cookie(slices.Concat(solved()[:24], solved()[28:])),
		passCookie + "=" + strings.ToUpper(hex.EncodeToString(solved()[:passSize])),
	}
	honoured, begun := 0, time.Now()
	for i := range 90 {
		if refusal, _ := send("GET", "Cookie", spellings[i%3]); refusal.Priority == Pass {
			honoured++
		}
	}
	if most := 21 + int(2*time.Since(begun).Seconds()); honoured < 20 || honoured > most {
		t.Errorf("a shared pass was honoured %d times, not 20 to %d", honoured, most)
	}
}

func TestPuzzleIsAskedOnlyWhereAPassWouldHelp(t *testing.T) {
	puzzleIn := regexp.MustCompile(`data-puzzle="[0-9a-f]{8}12[0-9a-f]{22}"`).MatchString
	if _, body := full(t, LimiterConfig{})("GET", "Accept", "text/html"); !puzzleIn(body) {
		t.Errorf("no puzzle by default: %s", body)
	}
	if _, body := full(t, LimiterConfig{})("GET", "Accept", "application/rss+xml"); puzzleIn(body) {
		t.Error("a puzzle for a feed reader")
	}
	off := full(t, LimiterConfig{NoPasses: true, PassKey: testKey})
	if refusal, body := off("GET", "Accept", "text/html", "Cookie", cookie(solved()[:passSize])); puzzleIn(body) || refusal.Priority != Normal {
		t.Errorf("with NoPasses: priority %d, %s", refusal.Priority, body)
	}
	if _, body := fetch(t, refusingApp(t, LimiterConfig{}), "GET", "Accept", "text/html"); puzzleIn(body) {
		t.Error("a puzzle under a threshold that refuses everyone")
	}
}

func TestBusyPageSaysOnlyWhatItWillDo(t *testing.T) {
	busy, app := NewBusyPage(nil), fiber.New()
	var cause error
	app.Use(func(c *fiber.Ctx) error { return busy.Send(c, cause) })
	visible := regexp.MustCompile(`data-busy="(\w+)">`)
	for _, c := range []struct {
		method, site string
		cause        error
		shown        string
		script       bool
	}{
		{"GET", "none", &Refusal{}, "waiting", true},
		{"GET", "none", ErrDeadline, "waiting", true},
		{"POST", "same-origin", &Refusal{}, "form", true},
		{"POST", "cross-site", &Refusal{}, "form", false},
		{"POST", "same-origin", ErrDeadline, "", false},
	} {
		cause = c.cause
		_, body := fetch(t, app, c.method, "Sec-Fetch-Site", c.site)
		shown := ""
		for _, part := range visible.FindAllStringSubmatch(body, -1) {
			shown += part[1]
		}
		if shown != c.shown || strings.Contains(body, "<script") != c.script || strings.Contains(body, "refresh") != (c.method == "GET") {
			t.Errorf("%+v: %s", c, body)
		}
	}
}

func BenchmarkRefusal(b *testing.B) {
	forged := slices.Clone(solved()[:passSize])
	forged[puzzleSize]++
	for name, pass := range map[string][]byte{"no pass": nil, "false pass": forged, "shared pass": solved()[:passSize]} {
		b.Run(name, func(b *testing.B) {
			var request fasthttp.RequestCtx
			request.Request.Header.Set("Cookie", cookie(pass))
			request.Request.Header.Set("Accept", "text/html")
			request.Request.Header.Set("Accept-Encoding", "gzip")
			request.Request.Header.SetUserAgent("Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36")
			l, c := newLimiter(b, LimiterConfig{PassKey: testKey}), fiber.New().AcquireCtx(&request)
			l.Close()
			b.ReportAllocs()
			for b.Loop() {
				request.Response.Reset()
				_ = l.cfg.Busy.Send(c, l.Serve(Ticket{Request: c}, nil))
			}
		})
	}
}
