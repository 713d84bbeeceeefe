package render

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
)

//go:embed retry.js
var retrySource string

// retryScript reloads the busy page. To a server any reload looks like navigation within the site,
// so the script first moves to an address that names its class and attempt, which then arrives as
// the Referer. That takes no cookie and leaves the visitor's address as it was.
//
// Its white space is collapsed, so that its hash does not depend on a checkout's line endings.
var retryScript = strings.Join(strings.Fields(retrySource), " ")

var retryScriptHash = func() string {
	sum := sha256.Sum256([]byte(retryScript))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}()

func retryElement(p Priority) []byte {
	return fmt.Appendf(nil, `<script data-rank="%d">%s</script>`, p-Low, retryScript)
}

// retryCeiling returns the class that a retry had at first, and High for any other request.
func retryCeiling(c *fiber.Ctx) Priority {
	_, mark, _ := bytes.Cut(peek(c, fiber.HeaderReferer), []byte("?weir-retry="))
	if len(mark) == 0 || mark[0]-'0' >= priorities {
		return High
	}
	return Low + Priority(mark[0]-'0')
}

// allowRetryScript returns a content security policy that also lets the retry script run.
func allowRetryScript(policy string) string {
	directives := strings.Split(policy, ";")
	for _, name := range []string{"script-src-elem", "script-src", "default-src"} {
		for i, directive := range directives {
			words := strings.Fields(directive)
			if len(words) == 0 || !strings.EqualFold(words[0], name) {
				continue
			}
			if !allowsInline(directive) {
				words = slices.DeleteFunc(words, func(word string) bool { return word == "'none'" })
				directives[i] = strings.Join(append(words, retryScriptHash), " ")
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
