package render

import (
	"errors"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
)

const (
	plainBusyPage = `<!doctype html><html lang="en"><meta charset="utf-8">` +
		`<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">` +
		`<title>Busy</title><body><h1>We are busy right now</h1><p>Please try again in a moment.</p></body></html>`
	busyProblem = `{"title":"Service Unavailable","status":503,"detail":"The server is busy. Try again shortly."}`
)

var bodyEnd = regexp.MustCompile(`(?i)</body\s*>`)

// BusyPage is a prebuilt answer to refused requests. It is safe for concurrent use.
type BusyPage struct {
	still    []byte
	retrying [priorities][]byte
	policy   atomic.Pointer[amendedPolicy] // the last one seen, since a site usually has one
}

type amendedPolicy struct{ original, amended string }

// NewBusyPage adds to an HTML page a script that retries four times, with backoff and at the
// visitor's first priority. A link with an empty href retries at once. Nil gives a page in English.
func NewBusyPage(html []byte) *BusyPage {
	if html == nil {
		html = []byte(plainBusyPage)
	}
	end := len(html)
	if found := bodyEnd.FindAllIndex(html, -1); found != nil {
		end = found[len(found)-1][0]
	}
	page := &BusyPage{still: slices.Clone(html)}
	for p := Low; p <= High; p++ {
		page.retrying[p-Low] = slices.Concat(html[:end], retryElement(p), html[end:])
	}
	return page
}

// Send answers 503 with a Retry-After of 2 to 5 seconds: JSON for API clients, else the page.
// The cause is the limiter's error. If the response already has a Content-Security-Policy, the
// script's hash is added to it.
func (b *BusyPage) Send(c *fiber.Ctx, cause error) error {
	c.Status(fiber.StatusServiceUnavailable)
	c.Set(fiber.HeaderRetryAfter, strconv.Itoa(2+rand.IntN(4)))
	c.Set(fiber.HeaderCacheControl, "no-store")
	if wantsJSON(c) {
		c.Set(fiber.HeaderContentType, "application/problem+json")
		return c.SendString(busyProblem)
	}
	c.Set(fiber.HeaderContentType, fiber.MIMETextHTMLCharsetUTF8)
	body := b.still // the retry is a GET, which would drop what a form sent
	if c.Method() == fiber.MethodGet || c.Method() == fiber.MethodHead {
		body = b.retrying[retryPriority(c, cause)-Low]
		c.Set(fiber.HeaderReferrerPolicy, "same-origin")
		b.amendPolicy(c)
	}
	c.Response().SetBody(body) // a copy, since later middleware may write into the response
	return nil
}

func wantsJSON(c *fiber.Ctx) bool {
	accept := c.Get(fiber.HeaderAccept)
	if strings.Contains(accept, fiber.MIMETextHTML) {
		return false
	}
	return strings.Contains(accept, "json") ||
		strings.Contains(c.Get(fiber.HeaderContentType), "json") ||
		c.Get("Sec-Fetch-Dest") == "empty" // a script's fetch
}

func retryPriority(c *fiber.Ctx, cause error) Priority {
	if refusal, ok := errors.AsType[*Refusal](cause); ok {
		return refusal.Priority.clamped()
	}
	return min(DefaultPriority(c), retryCeiling(c))
}

func (b *BusyPage) amendPolicy(c *fiber.Ctx) {
	current := c.Response().Header.Peek(fiber.HeaderContentSecurityPolicy)
	if len(current) == 0 {
		return
	}
	policy := b.policy.Load()
	if policy == nil || policy.original != string(current) {
		original := string(current)
		policy = &amendedPolicy{original, allowRetryScript(original)}
		b.policy.Store(policy)
	}
	c.Set(fiber.HeaderContentSecurityPolicy, policy.amended)
}
