package devmode

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"
)

// asksForPage tells a request for a whole page from one for an image, say, or for a block to swap into a page.
func asksForPage(h *fasthttp.RequestHeader) bool {
	return slices.Contains([]string{"", "document", "iframe"}, string(h.Peek("Sec-Fetch-Dest"))) &&
		h.Peek("HX-Request") == nil && h.Peek("Turbo-Frame") == nil
}

var (
	// prelude is what has to come before a script. Anything later could be swallowed by a tag that the page leaves open.
	prelude = regexp.MustCompile(`(?is)^(?:\x{feff}|\s|<!--.*?-->|<!doctype[^>]*>|<html(?:\s[^>]*)?>|<head(?:\s[^>]*)?>)*`)

	policyTag        = regexp.MustCompile(`(?i)<meta\s[^>]*http-equiv\s*=\s*["']?content-security-policy[^>]*>`)
	contentAttribute = regexp.MustCompile(`(?i)\scontent\s*=\s*("[^"]*"|'[^']*')`)
)

// An injector adds the script to the pages of one site.
type injector struct{ base, nonce string }

// addScript adds the script's tag to an HTML response. An error in plain text that a browser navigated to
// becomes a page first, or reloading would end there.
func (in injector) addScript(response *fasthttp.Response, build string, navigates bool) {
	h := &response.Header
	if response.IsBodyStream() || h.StatusCode() == fasthttp.StatusPartialContent || len(h.ContentEncoding()) > 0 {
		return
	}
	page := response.Body()
	if navigates && h.StatusCode() >= fasthttp.StatusBadRequest && bytes.HasPrefix(h.ContentType(), []byte("text/plain")) {
		page = []byte("<!doctype html><pre>" + html.EscapeString(string(page)) + "</pre>")
		h.SetContentType("text/html; charset=utf-8")
	}
	if !bytes.HasPrefix(h.ContentType(), []byte("text/html")) || h.StatusCode()/100 == 3 {
		return
	}
	page = policyTag.ReplaceAllFunc(page, func(meta []byte) []byte {
		return contentAttribute.ReplaceAllFunc(meta, func(attribute []byte) []byte {
			quoted := contentAttribute.FindSubmatch(attribute)[1]
			policy := in.allowScript(html.UnescapeString(string(quoted[1 : len(quoted)-1])))
			return []byte(` content="` + html.EscapeString(policy) + `"`)
		})
	})
	if policies := h.PeekAll(fasthttp.HeaderContentSecurityPolicy); len(policies) > 0 {
		all := strings.Split(string(bytes.Join(policies, []byte(","))), ",")
		h.Del(fasthttp.HeaderContentSecurityPolicy)
		for _, policy := range all {
			h.Add(fasthttp.HeaderContentSecurityPolicy, in.allowScript(policy))
		}
	}
	tag := fmt.Sprintf(`<script src="%sreload.js" nonce="%s" data-build="%s" defer></script>`, html.EscapeString(in.base+Prefix), in.nonce, build)
	start := len(prelude.Find(page))
	response.SetBodyRaw(slices.Concat(page[:start], []byte(tag), page[start:]))
	// A stored page would come back with an old build's tag, and reload for ever.
	h.Set(fasthttp.HeaderCacheControl, "no-store")
	h.Del(fasthttp.HeaderETag)
	h.Del(fasthttp.HeaderLastModified)
}

// allowScript widens a content security policy by the script and its stream alone, so that it
// still blocks all that it will block in production.
func (in injector) allowScript(policy string) string {
	directives := strings.Split(policy, ";")
	for i, directive := range directives {
		words := strings.Fields(directive)
		if len(words) == 0 || !slices.Contains([]string{"default-src", "script-src", "script-src-elem", "connect-src"}, strings.ToLower(words[0])) {
			continue
		}
		words = append(slices.DeleteFunc(words, func(word string) bool { return strings.EqualFold(word, "'none'") }), "*:*"+in.base+Prefix)
		// Only there, since a nonce would turn 'unsafe-inline' off.
		if strings.Contains(strings.ToLower(directive), "'strict-dynamic'") {
			words = append(words, "'nonce-"+in.nonce+"'")
		}
		directives[i] = " " + strings.Join(words, " ")
	}
	return strings.TrimSpace(strings.Join(directives, ";"))
}
