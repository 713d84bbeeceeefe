package render

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/klauspost/compress/gzip"
	"github.com/valyala/fasthttp"

	"github.com/weir/weir/internal/admission"
)

const (
	plainBusyPage = `<!doctype html><html lang="en"><meta charset="utf-8">` +
		`<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">` +
		`<title>Busy</title><body><h1>We are busy right now</h1>` +
		`<p data-busy="waiting">This page will try again by itself in a moment.</p>` +
		`<p data-busy="form">Your form has not been sent. Reload this page to send it again.</p>` +
		`<p data-busy="stopped"><a href="">Try again</a></p></body></html>`
	busyProblem = `{"title":"Service Unavailable","status":503,"detail":"The server is busy. Try again shortly."}`

	// withoutScript makes a browser that runs no script retry too.
	withoutScript = `<noscript><meta http-equiv="refresh" content="5"></noscript>`
)

var (
	bodyEnd  = regexp.MustCompile(`(?i)</body\s*>`)
	busyPart = regexp.MustCompile(`data-busy="(waiting|form|stopped)"`)
)

// retry is how the busy page lets a visitor try again.
type retry uint8

const (
	retryPage       retry = iota
	retryForm             // by a script's reload, which sends the form once more
	retryFormByHand       // it came from another site, and a script's reload would pass it off as ours
	retryNever            // the form may have been acted on

	retries = 4
)

// BusyPage is a prebuilt answer to refused requests. It is safe for concurrent use.
type BusyPage struct {
	html []byte
	// bodies has the last of each kind that was sent. The first effort stands for no puzzle.
	bodies [retries][admission.Classes][1 + efforts]atomic.Pointer[busyBody]
}

// busyBody is the page with one puzzle, which changes once a minute.
type busyBody struct {
	passes         *passes
	minute         uint32
	plain, gzipped []byte
}

// NewBusyPage adds to an HTML page a script that earns a pass and retries at once, or else retries
// four times with backoff. Nil gives a page in English.
//
// A link with an empty href retries at once. An element with the attribute data-busy="waiting" shows
// while the page retries by itself, one with data-busy="stopped" once it no longer does, and one
// with data-busy="form" if a form was refused.
func NewBusyPage(html []byte) *BusyPage {
	if html == nil {
		html = []byte(plainBusyPage)
	}
	return &BusyPage{html: slices.Clone(html)}
}

// Send answers 503 with a Retry-After of 2 to 5 seconds: JSON for API clients, else the page.
// The cause is the limiter's error. If the response already has a Content-Security-Policy, the
// script's hash is added to it.
func (b *BusyPage) Send(c *fiber.Ctx, cause error) error {
	h := &c.Response().Header
	h.SetStatusCode(fiber.StatusServiceUnavailable)
	setHeader(h, fiber.HeaderRetryAfter, "2345"[rand.IntN(4):][:1])
	setHeader(h, fiber.HeaderCacheControl, "no-store")
	accept := peek(c, fiber.HeaderAccept)
	browser := bytes.Contains(accept, []byte(fiber.MIMETextHTML))
	if !browser && wantsJSON(c, accept) {
		h.SetContentType("application/problem+json")
		return c.SendString(busyProblem)
	}
	h.SetContentType(fiber.MIMETextHTMLCharsetUTF8)
	refusal, refused := errors.AsType[*Refusal](cause)
	switch {
	case !refused:
		refusal = &Refusal{Priority: min(DefaultPriority(c), retryCeiling(c))}
	case !browser:
		refusal = &Refusal{Priority: refusal.Priority} // the puzzle and its solver would double the answer
	}
	how := retryOf(c, refused)
	if how <= retryForm {
		setHeader(h, fiber.HeaderReferrerPolicy, "same-origin")
		refusal.script().allow(h)
	}
	// The body is copied, since later middleware may write into the response.
	if body := b.body(how, refusal, minuteOf(c.Context().Time())); c.Request().Header.HasAcceptEncoding("gzip") {
		h.SetContentEncoding("gzip")
		c.Response().SetBody(body.gzipped)
	} else {
		c.Response().SetBody(body.plain)
	}
	return nil
}

func wantsJSON(c *fiber.Ctx, accept []byte) bool {
	return bytes.Contains(accept, []byte("json")) ||
		bytes.Contains(c.Request().Header.ContentType(), []byte("json")) ||
		string(peek(c, "Sec-Fetch-Dest")) == "empty" // a script's fetch
}

func retryOf(c *fiber.Ctx, neverRan bool) retry {
	switch {
	case c.Context().IsGet() || c.Context().IsHead():
		return retryPage
	case !neverRan:
		return retryNever
	case isFromThisSite(c):
		return retryForm
	}
	return retryFormByHand
}

func (b *BusyPage) body(how retry, r *Refusal, minute uint32) *busyBody {
	class, effort := min(max(r.Priority, Low), Pass).class(), admission.Effort(0)
	if r.passes == nil {
		minute = 0
	} else {
		effort = 1 + r.effort - admission.MinEffort
	}
	kept := &b.bodies[how][class][effort]
	if body := kept.Load(); body != nil && body.minute == minute && body.passes == r.passes {
		return body
	}
	attributes := fmt.Sprintf(`data-rank="%d"`, min(class, admission.High))
	if r.passes != nil {
		attributes += fmt.Sprintf(` data-puzzle="%x"`, r.passes.puzzle(minute, r.effort))
	}
	body := &busyBody{passes: r.passes, minute: minute, plain: b.compose(how, attributes, r.script())}
	// Compressed, a page with its script and headers fits the server's buffer, and takes one write.
	var gzipped bytes.Buffer
	w := gzip.NewWriter(&gzipped)
	_, _ = w.Write(body.plain) // a buffer takes everything
	_ = w.Close()
	body.gzipped = gzipped.Bytes()
	kept.Store(body)
	return body
}

// compose hides the parts of the page that do not apply, and adds the script.
func (b *BusyPage) compose(how retry, attributes string, script *script) []byte {
	var shown, addition string
	switch how {
	case retryPage:
		shown, addition = "waiting", withoutScript+"<script "+attributes+">"+script.text+"</script>"
	case retryForm:
		shown, addition = "form", `<script data-form="1" `+attributes+">"+script.text+"</script>"
	case retryFormByHand:
		shown = "form"
	}
	html := busyPart.ReplaceAllFunc(b.html, func(attribute []byte) []byte {
		if string(attribute) == `data-busy="`+shown+`"` {
			return attribute
		}
		return slices.Concat(attribute, []byte(" hidden"))
	})
	end := len(html)
	if found := bodyEnd.FindAllIndex(html, -1); found != nil {
		end = found[len(found)-1][0]
	}
	return slices.Concat(html[:end], []byte(addition), html[end:])
}

// setHeader is faster than c.Set, which first brings the name into canonical form.
func setHeader(h *fasthttp.ResponseHeader, name, value string) {
	h.SetCanonical(utils.UnsafeBytes(name), utils.UnsafeBytes(value))
}
