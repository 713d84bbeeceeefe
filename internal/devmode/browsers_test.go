package devmode_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/valyala/fasthttp"

	"github.com/weir/weir/internal/devmode"
)

// serve returns the body and the policy that a browser gets, with the script's tag as @ and its nonce as N.
func serve(site fasthttp.RequestHandler, headers ...string) (body, policy string) {
	var c fasthttp.RequestCtx
	c.Request.Header.Set("Accept", "text/html")
	for _, name := range headers {
		c.Request.Header.Set(name, "true")
	}
	devmode.NewBrowsers().Wrap("/shop", site)(&c)
	body = regexp.MustCompile(`<script src="/shop/.weir/reload.js".*?</script>`).ReplaceAllString(string(c.Response.Body()), "@")
	return body, regexp.MustCompile(`nonce-\w{26}`).ReplaceAllString(string(c.Response.Header.Peek("Content-Security-Policy")), "N")
}

func page(html, policy string) fasthttp.RequestHandler {
	return func(c *fasthttp.RequestCtx) {
		c.SuccessString("text/html", html)
		c.Response.Header.Set("Content-Security-Policy", policy)
	}
}

func TestTheScriptComesBeforeAnythingThatCouldSwallowIt(t *testing.T) {
	for _, want := range []string{"<!DOCTYPE html>\n<html lang=\"en\"><head>@<title>a</title><iframe>", "<!-- a --><!doctype html>@<header><textarea>", "@<!-- open"} {
		if got, _ := serve(page(strings.Replace(want, "@", "", 1), "")); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
	if got, _ := serve(page("<li>", ""), "HX-Request"); got != "<li>" {
		t.Errorf("a block became %q", got)
	}
	if got, _ := serve(func(c *fasthttp.RequestCtx) { c.Error("<slow down>", 429) }); got != "<!doctype html>@<pre>&lt;slow down&gt;</pre>" {
		t.Errorf("a refusal became %q", got)
	}
}

func TestAStrictPolicyLetsOnlyTheScriptIn(t *testing.T) {
	for policy, want := range map[string]string{
		"default-src 'none'; img-src 'self'":     "default-src *:*/shop/.weir/; img-src 'self'",
		"script-src 'unsafe-inline';connect-src": "script-src 'unsafe-inline' *:*/shop/.weir/; connect-src *:*/shop/.weir/",
		"script-src 'nonce-a' 'strict-dynamic'":  "script-src 'nonce-a' 'strict-dynamic' *:*/shop/.weir/ 'N'",
		"object-src 'none'":                      "object-src 'none'",
	} {
		if _, got := serve(page("", policy)); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
	if got, _ := serve(page(`<meta content="connect-src 'none'" http-equiv=Content-Security-Policy>`, "")); !strings.Contains(got, `content="connect-src *:*/shop/.weir/"`) {
		t.Errorf("a policy in the page became %s", got)
	}
}
