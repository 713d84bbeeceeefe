package jobs_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

// post makes a request with further headers, given as name, value pairs.
func post(body string, headers ...string) *http.Request {
	req := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	return with(req, headers...)
}

func with(req *http.Request, headers ...string) *http.Request {
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	return req
}

func signed(id, body string) *http.Request {
	req := post(body)
	testenv.SignWebhook(req.Header, testenv.WebhookSecret, id, body)
	return req
}

func hubSigned(body string) *http.Request {
	mac := hmac.New(sha256.New, []byte("app secret"))
	mac.Write([]byte(body))
	return post(body, "X-Hub-Signature-256", fmt.Sprintf("sha256=%x", mac.Sum(nil)))
}

type exchange struct {
	name   string
	req    *http.Request
	status int
	says   string
}

func exchanges(t *testing.T, handler fiber.Handler, all ...exchange) {
	t.Helper()
	app := fiber.New()
	app.All("/", handler)
	for _, e := range all {
		res, err := app.Test(e.req, -1)
		check(err)
		body := string(must(io.ReadAll(res.Body)))
		check(res.Body.Close())
		if res.StatusCode != e.status || !strings.Contains(body, e.says) || (e.status == 503) != (res.Header.Get("Retry-After") != "") {
			t.Errorf("%s: got %d %s, want %d %s", e.name, res.StatusCode, body, e.status, e.says)
		}
	}
}

func TestStandardWebhooks(t *testing.T) {
	s := storetest.Open(t, store.Config{Dir: t.TempDir()})
	r := newRunner(s, jobs.QueueConfig{Backlog: 3})
	kind, _ := recording[jobs.Delivery](r, "hook")
	handler := must(jobs.Webhook(kind, jobs.WebhookConfig{Secret: testenv.WebhookSecret, MaxBody: 10}))
	rotated, tampered, foreign := signed("c", "{}"), post("[]"), post("{}")
	with(rotated, "Webhook-Signature", "v1,b2xk v1a,b3RoZXI= "+rotated.Header.Get("Webhook-Signature"))
	testenv.SignWebhook(tampered.Header, testenv.WebhookSecret, "x", "{}")
	testenv.SignWebhook(foreign.Header, "whsec_b3RoZXI=", "x", "{}")
	exchanges(t, handler,
		exchange{"good", signed("a", "{}"), 202, ""},
		exchange{"repeat", signed("a", "{}"), 202, ""},
		exchange{"same body, new ID", signed("b", "{}"), 202, ""},
		exchange{"among other signatures", rotated, 202, ""},
		exchange{"unsigned", post("{}"), 401, "required"},
		exchange{"changed body", tampered, 401, "wrong"},
		exchange{"changed ID", with(signed("x", "{}"), "Webhook-Id", "y"), 401, "wrong"},
		exchange{"other secret", foreign, 401, "wrong"},
		exchange{"old", with(signed("x", "{}"), "Webhook-Timestamp", "1600000000"), 401, "clock"},
		exchange{"future", with(signed("x", "{}"), "Webhook-Timestamp", "99999999999"), 401, "clock"},
		exchange{"large", signed("x", "12345678901"), 413, "10 bytes"},
		exchange{"binary", signed("x", "\xff"), 400, "UTF-8"},
		exchange{"challenge without a token", httptest.NewRequest(http.MethodGet, "/?hub.mode=subscribe&hub.challenge=1", nil), 403, ""},
		exchange{"full", signed("d", "{}"), 503, "waiting"},
		exchange{"repeat when full", signed("a", "{}"), 202, ""},
	)
	if depth := defaultQueue(t, r).Depth; depth != 3 {
		t.Errorf("%d stored", depth)
	}
	check(s.Close())
	exchanges(t, handler, exchange{"database gone", signed("e", "{}"), 503, "could not be stored"})

	for _, secret := range []string{"", "whsec_", "not base64!"} {
		if _, err := jobs.Webhook(kind, jobs.WebhookConfig{Secret: secret}); err == nil || strings.Contains(err.Error(), "base64!") {
			t.Errorf("secret %q: %v", secret, err)
		}
	}
}

func TestHubSignature(t *testing.T) {
	r := newRunner(storetest.Open(t, store.Config{Dir: t.TempDir()}), jobs.QueueConfig{})
	kind, ran := recording[jobs.Delivery](r, "hook")
	challenge := func(token string) *http.Request {
		return httptest.NewRequest(http.MethodGet, "/?hub.mode=subscribe&hub.challenge=1158201444&hub.verify_token="+token, nil)
	}
	exchanges(t, must(jobs.Webhook(kind, jobs.WebhookConfig{Secret: "app secret", Signature: jobs.HubSignature, VerifyToken: "mine"})),
		exchange{"challenge", challenge("mine"), 200, "1158201444"},
		exchange{"wrong token", challenge("yours"), 403, ""},
		exchange{"Meta", hubSigned(`{"a": "ż"}`), 200, ""},
		exchange{"Meta again", hubSigned(`{"a": "ż"}`), 200, ""},
		exchange{"GitHub", with(hubSigned("{}"), "X-GitHub-Delivery", "1", "X-GitHub-Event", "push"), 200, ""},
		exchange{"GitHub again", with(hubSigned("{}"), "X-GitHub-Delivery", "1"), 200, ""},
		exchange{"GitHub, new ID", with(hubSigned("{}"), "X-GitHub-Delivery", "2"), 200, ""},
		exchange{"unsigned", post("{}"), 401, ""},
		exchange{"changed", post("[]", "X-Hub-Signature-256", hubSigned("{}").Header.Get("X-Hub-Signature-256")), 401, ""},
	)
	start(t, r)
	drained(t, r)
	got := map[jobs.Delivery]int{}
	for len(ran) > 0 {
		got[(<-ran).Args]++
	}
	if len(got) != 3 || got[jobs.Delivery{Body: `{"a": "ż"}`}] != 1 || got[jobs.Delivery{ID: "1", Event: "push", Body: "{}"}] != 1 {
		t.Errorf("ran %v", got)
	}
}

func TestAGitHubDeliveryIsStoredDespiteItsSizeAndTheBacklog(t *testing.T) {
	r := newRunner(storetest.Open(t, store.Config{Dir: t.TempDir()}), jobs.QueueConfig{Backlog: 1})
	r.SetMaxArgs(100)
	kind, _ := recording[jobs.Delivery](r, "hook")
	exchanges(t, must(jobs.Webhook(kind, jobs.WebhookConfig{Secret: "app secret", Signature: jobs.HubSignature})),
		exchange{"larger than a job's arguments", with(hubSigned(strings.Repeat("<", 100)), "X-GitHub-Delivery", "1"), 200, ""},
		exchange{"GitHub, when full", with(hubSigned("{}"), "X-GitHub-Delivery", "2"), 200, ""},
		exchange{"Meta, which resends", hubSigned("{}"), 503, "waiting"},
	)
	if depth := defaultQueue(t, r).Depth; depth != 2 {
		t.Errorf("%d stored", depth)
	}
}
