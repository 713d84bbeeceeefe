package render

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"github.com/valyala/fasthttp"
)

var (
	//go:embed busy.js
	busySource string
	//go:embed solve.js
	solveSource string

	retryScript, solveScript = newScript(busySource), newScript(solveSource + busySource)
)

// script is a script of the busy page.
type script struct {
	text, hash string
	policy     atomic.Pointer[amendedPolicy] // the last one seen, since a site usually has one
}

type amendedPolicy struct{ original, amended string }

// newScript drops comments and white space, so that a refusal is small and the hash does not depend
// on a checkout's line endings. The sources have no string in which that would matter. The block
// keeps their names apart from those of the page's own scripts.
func newScript(source string) *script {
	text := regexp.MustCompile(`(?s)/\*.*?\*/`).ReplaceAllString("{"+source+"}", "")
	text = regexp.MustCompile(` ?([-{}()=,;:?+*<>&|^!]) ?`).ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1")
	sum := sha256.Sum256([]byte(text))
	return &script{text: text, hash: "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"}
}

func (r *Refusal) script() *script {
	if r.passes != nil {
		return solveScript
	}
	return retryScript
}

// allow adds the script's hash to the response's content security policy, if it has one.
func (s *script) allow(h *fasthttp.ResponseHeader) {
	current := h.PeekCanonical(utils.UnsafeBytes(fiber.HeaderContentSecurityPolicy))
	if len(current) == 0 {
		return
	}
	policy := s.policy.Load()
	if policy == nil || policy.original != string(current) {
		original := string(current)
		policy = &amendedPolicy{original, s.amend(original)}
		s.policy.Store(policy)
	}
	if policy.amended != policy.original {
		setHeader(h, fiber.HeaderContentSecurityPolicy, policy.amended)
	}
}

// amend returns a content security policy that also lets the script run.
func (s *script) amend(policy string) string {
	directives := strings.Split(policy, ";")
	for _, name := range []string{"script-src-elem", "script-src", "default-src"} {
		for i, directive := range directives {
			words := strings.Fields(directive)
			if len(words) == 0 || !strings.EqualFold(words[0], name) {
				continue
			}
			if !allowsInline(directive) {
				words = slices.DeleteFunc(words, func(word string) bool { return word == "'none'" })
				directives[i] = strings.Join(append(words, s.hash), " ")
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
