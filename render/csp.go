package render

import (
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/valyala/fasthttp"
)

type amendedPolicy struct{ original, amended string }

// allowScript adds the script's hash to the response's content security policy, if it has one.
func (b *BusyPage) allowScript(h *fasthttp.ResponseHeader) {
	current := h.PeekCanonical(utils.UnsafeBytes(fiber.HeaderContentSecurityPolicy))
	if len(current) == 0 {
		return
	}
	policy := b.policy.Load()
	if policy == nil || policy.original != string(current) {
		original := string(current)
		policy = &amendedPolicy{original, withBusyScript(original)}
		b.policy.Store(policy)
	}
	if policy.amended != policy.original {
		setHeader(h, fiber.HeaderContentSecurityPolicy, policy.amended)
	}
}

// withBusyScript returns a content security policy that also lets the busy page's script run.
func withBusyScript(policy string) string {
	directives := strings.Split(policy, ";")
	for _, name := range []string{"script-src-elem", "script-src", "default-src"} {
		for i, directive := range directives {
			words := strings.Fields(directive)
			if len(words) == 0 || !strings.EqualFold(words[0], name) {
				continue
			}
			if !allowsInline(directive) {
				words = slices.DeleteFunc(words, func(word string) bool { return word == "'none'" })
				directives[i] = strings.Join(append(words, busyScriptHash), " ")
			}
			return strings.Join(directives, ";")
		}
	}
	return policy
}

// allowsInline matters because adding a hash would switch 'unsafe-inline' off for other scripts.
func allowsInline(directive string) bool {
	has := func(source string) bool { return strings.Contains(directive, source) }
	return has("'unsafe-inline'") && !has("'nonce-") && !has("'sha") && !has("'strict-dynamic'")
}
