package throttle

import (
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"
	"go.uber.org/goleak"
	"go.yaml.in/yaml/v3"

	"github.com/weir/weir/render"
)

const (
	visitor = "203.0.113.7"
	proxy   = "10.0.0.1"
)

var quiet = slog.New(slog.DiscardHandler)

// site is a Fiber app behind a throttle, whose sign-in middleware believes X-User and X-Role.
type site struct {
	*Throttle
	handle fasthttp.RequestHandler
}

func newSite(t testing.TB, cfg Config) site {
	t.Helper()
	cfg.Logger = quiet
	throttle, err := New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(throttle.Close)
	app := fiber.New()
	app.Use(func(c *fiber.Ctx) error {
		c.Locals("user", c.Get("X-User"))
		c.Locals("role", c.Get("X-Role"))
		return c.Next()
	}, throttle.Middleware(), func(c *fiber.Ctx) error { return c.SendString(throttle.ClientAddr(c).String()) })
	return site{throttle, app.Handler()}
}

func fromYAML(t testing.TB, text string) (cfg Config) {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&cfg); err != nil {
		t.Fatal(err)
	}
	return cfg
}

// get hands the app a request as if from peer. Nothing goes over a network.
func (s site) get(peer, path string, headers ...string) *fasthttp.Response {
	var ctx fasthttp.RequestCtx
	ctx.Init(new(fasthttp.Request), &net.TCPAddr{IP: net.ParseIP(peer)}, nil)
	ctx.Request.SetRequestURI(path)
	for i := 0; i < len(headers); i += 2 {
		ctx.Request.Header.Add(headers[i], headers[i+1])
	}
	s.handle(&ctx)
	return &ctx.Response
}

// passes returns how many of n requests are let through.
func (s site) passes(n int, peer, path string, headers ...string) (passed int) {
	for range n {
		if s.get(peer, path, headers...).StatusCode() == fiber.StatusOK {
			passed++
		}
	}
	return passed
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestClientAboveTheRateKeepsGettingTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, Config{RateLimits: []Rule{{Per: "address", Rate: "2/s"}}})
		for minute := range 10 {
			passed := 0
			for range 180 {
				passed += s.passes(1, visitor, "/")
				time.Sleep(time.Second / 3)
			}
			if passed < 119 || passed > 122 {
				t.Fatalf("%d passed in minute %d", passed, minute)
			}
		}
	})
}

func TestHeadersTellWhatIsLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(t, fromYAML(t, `rate-limits: [{rate: 100/s}, {per: address, rate: 6/m, burst: 2}]`))
		want(t, "RateLimit", string(s.get(visitor, "/").Header.Peek("RateLimit")), `"address";r=1;t=10`)
		s.get(visitor, "/")
		time.Sleep(3 * time.Second)
		refused := s.get(visitor, "/", "Accept", "application/json")
		want(t, "status", refused.StatusCode(), 429)
		for name, value := range map[string]string{
			"Retry-After": "7", "Cache-Control": "no-store", "Content-Type": "application/problem+json",
			"RateLimit": `"address";r=0;t=7`, "RateLimit-Policy": `"address";q=2;w=20`,
			"RateLimit-Limit": "2", "RateLimit-Remaining": "0", "RateLimit-Reset": "7",
		} {
			want(t, name, string(refused.Header.Peek(name)), value)
		}
		time.Sleep(7 * time.Second)
		want(t, "after Retry-After", s.passes(2, visitor, "/"), 1)
		want(t, "stats", s.Stats().Rules[0], RuleStats{Name: "address", Allowed: 3, Limited: 2})
	})
}

func TestClientAddress(t *testing.T) {
	s := newSite(t, Config{TrustedProxies: []string{"10.0.0.0/8", "2001:db8::1"}})
	for _, c := range []struct{ peer, forwarded, client string }{
		{visitor, "198.51.100.1", visitor},
		{proxy, "", proxy},
		{proxy, "198.51.100.1, " + visitor, visitor},
		{proxy, "198.51.100.1," + visitor + ", 10.2.3.4", visitor},
		{proxy, "198.51.100.1|" + visitor + "|10.2.3.4", visitor},
		{proxy, visitor + ":5000", visitor},
		{proxy, "::ffff:" + visitor, visitor},
		{proxy, "198.51.100.1, unknown", proxy},
		{"2001:db8::1", "[2001:db8:1::2]:443", "2001:db8:1::2"},
	} {
		var headers []string
		for line := range strings.SplitSeq(c.forwarded, "|") {
			headers = append(headers, "X-Forwarded-For", line)
		}
		want(t, c.forwarded, string(s.get(c.peer, "/", headers...).Body()), c.client)
	}
}

func TestChangingAddressesShareABucket(t *testing.T) {
	s := newSite(t, Config{RateLimits: []Rule{{Per: "address", Rate: "3/h"}}, TrustedProxies: []string{proxy}})
	var forged, subnet, subnets int
	for i := range 20 {
		forged += s.passes(1, proxy, "/", "X-Forwarded-For", fmt.Sprintf("198.51.100.%d, %s", i, visitor))
		subnet += s.passes(1, fmt.Sprintf("2001:db8:0:1:%x::1", i), "/")
		subnets += s.passes(1, fmt.Sprintf("2001:db8:1:%x::1", i), "/")
	}
	want(t, "a changing leftmost entry", forged, 3)
	want(t, "one /64", subnet, 3)
	want(t, "twenty /64s", subnets, 20)
}

func TestKeysTiersAndPaths(t *testing.T) {
	s := newSite(t, fromYAML(t, `
trusted-proxies: [10.0.0.1]
rate-limits:
  - {per: "local:user", rate: 2/h, paths: [/search/], tier-by: "local:role", tiers: {pro: {rate: 5/h}, staff: {unlimited: true}}}
  - {per: "header:X-API-Key", rate: 1/h, paths: [/api], tier-by: "header:X-Plan", tiers: {gold: {rate: 4/h, keys: [k1]}}}
  - {per: "cookie:session", rate: 3/h, paths: [/cart]}
  - {per: address, rate: 1/h, paths: [/feed], tiers: {office: {unlimited: true, keys: [192.0.2.1]}}}
`))
	want(t, "a user", s.passes(9, visitor, "/search", "X-User", "ann"), 2)
	want(t, "the user elsewhere", s.passes(9, "192.0.2.9", "/SEARCH/x", "X-User", "ann"), 0)
	want(t, "another path", s.passes(9, visitor, "/searching", "X-User", "ann"), 9)
	want(t, "a tier", s.passes(9, visitor, "/search", "X-User", "bob", "X-Role", "pro"), 5)
	want(t, "an unlimited tier", s.passes(9, visitor, "/search", "X-User", "cy", "X-Role", "staff"), 9)
	want(t, "no user", s.passes(9, visitor, "/search"), 2)
	want(t, "a listed key", s.passes(9, visitor, "/api", "X-API-Key", "k1"), 4)
	want(t, "a tier that the client claims", s.passes(9, visitor, "/api", "X-API-Key", "k2", "X-Plan", "gold"), 1)
	want(t, "a tier from the proxy", s.passes(9, proxy, "/api", "X-API-Key", "k3", "X-Plan", "gold"), 4)
	want(t, "two sessions", s.passes(9, visitor, "/cart", "Cookie", "session=a")+s.passes(9, visitor, "/cart", "Cookie", "session=b"), 6)
	want(t, "a listed address", s.passes(9, "192.0.2.1", "/feed"), 9)

	s = newSite(t, Config{RateLimits: []Rule{{
		Key:  func(c *fiber.Ctx) string { return c.Query("team") },
		Tier: func(c *fiber.Ctx) string { return c.Query("plan") },
		Rate: "1/h", Tiers: map[string]Tier{"big": {Rate: "1/h", Burst: 7}},
	}}})
	want(t, "functions", s.passes(9, visitor, "/?team=a")+s.passes(9, visitor, "/?team=b&plan=big"), 8)
}

func TestSplitKeepsRulesOnLocalsForLater(t *testing.T) {
	s := newSite(t, fromYAML(t, `rate-limits: [{per: address, rate: 9/h}, {per: "local:user", rate: 1/h}]`))
	before, after := s.Split()
	c := fiber.New().AcquireCtx(&fasthttp.RequestCtx{})
	for range 2 {
		want(t, "before", before(c), true)
	}
	c.Locals("user", 7)
	want(t, "after", after(c) && !after(c), true)
	want(t, "stats", fmt.Sprint(s.Stats().Rules), "[{address 2 0} {local 1 1}]")
}

func TestRefusalCostsOtherRulesNothing(t *testing.T) {
	s := newSite(t, fromYAML(t, `rate-limits: [{rate: 8/h}, {per: address, rate: 5/h}, {per: address, rate: 1/h, paths: [/login]}]`))
	want(t, "the narrow rule", s.passes(50, visitor, "/login"), 1)
	want(t, "the client's rest", s.passes(50, visitor, "/"), 4)
	want(t, "the site's rest", s.passes(50, "192.0.2.1", "/"), 3)
}

func TestInvalidConfigNamesTheField(t *testing.T) {
	for text, field := range map[string]string{
		`rate-limits: [{rate: 10}]`:                                      "Rate",
		`rate-limits: [{rate: 0/s}]`:                                     "Rate",
		`rate-limits: [{rate: 1/0s}]`:                                    "Rate",
		`rate-limits: [{rate: 1/d, burst: 999999}]`:                      "Burst",
		`rate-limits: [{rate: 1/s, burst: -1}]`:                          "Burst",
		`rate-limits: [{rate: 1/s, per: ip}]`:                            "Per",
		`rate-limits: [{rate: 1/s, per: header}]`:                        "Per",
		`rate-limits: [{rate: 1/s, name: 'a"b'}]`:                        "Name",
		`rate-limits: [{rate: 1/s, name: a}, {rate: 2/s, name: a}]`:      "Name",
		`rate-limits: [{rate: 1/s, paths: [/api/*]}]`:                    "Paths",
		`rate-limits: [{rate: 1/s, shared: true}]`:                       "Redis",
		`rate-limits: [{rate: 1/s, tier-by: "header:X-Plan"}]`:           "TrustedProxies",
		`rate-limits: [{rate: 1/s, tiers: {a: {rate: 2/s}}}]`:            "TierBy",
		`rate-limits: [{rate: 1/s, tiers: {a: {rate: 2/s, keys: [k]}}}]`: "Keys",
		`rate-limits: [{rate: 1/s, tier-by: "local:r", tiers: {a: {}}}]`: "Rate",
		`trusted-proxies: [localhost]`:                                   "TrustedProxies",
		`resources: {cpu: 0.8}`:                                          "Resources.CPU",
		`resources: {memory: 120}`:                                       "Resources.Memory",
		`fleet-caps: {default: 4}`:                                       "FleetCaps",
		`max-keys: -1`:                                                   "MaxKeys",
		`lease-lifetime: 1ms`:                                            "LeaseLifetime",
	} {
		if _, err := New(fromYAML(t, text)); err == nil || !strings.Contains(err.Error(), field) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestMillionClientsTakeBoundedMemory(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	s := newSite(t, Config{RateLimits: []Rule{{Per: "address", Rate: "5/d"}}})
	s.passes(5, visitor, "/")

	var ctx fasthttp.RequestCtx
	c := fiber.New().AcquireCtx(&ctx)
	for i := range 1_000_000 {
		addr := netip.AddrFrom4([4]byte{10, byte(i >> 16), byte(i >> 8), byte(i)})
		ctx.SetRemoteAddr(&net.TCPAddr{IP: addr.AsSlice()})
		if ch, _ := s.rules[0].charge(c, nil); !s.spend(&ch, 1) {
			t.Fatalf("the first request of %v was refused", addr)
		}
	}
	if grown := heap() - before; grown > 100<<20 || s.Stats().Keys < 900_000 {
		t.Errorf("%d keys took %d MB", s.Stats().Keys, grown>>20)
	}
	want(t, "a limited client after the flood", s.passes(1, visitor, "/"), 0)
}

func newLane(t *testing.T, s site) *render.Limiter {
	limiter, err := render.NewLimiter(s.Lane(render.DefaultLane, render.LimiterConfig{Logger: quiet}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(limiter.Close)
	return limiter
}

func TestCloseStopsEveryGoroutine(t *testing.T) {
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	newSite(t, Config{Resources: Thresholds{CPU: 80}}).Close()
}
