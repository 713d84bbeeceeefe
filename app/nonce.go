package app

import (
	"bytes"
	"crypto/rand"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"
)

// noncePlaceholder, in a Content-Security-Policy, stands for what the view function nonce gives.
var noncePlaceholder = []byte("{nonce}")

var policyHeaders = [][]byte{[]byte(fiber.HeaderContentSecurityPolicy), []byte(fiber.HeaderContentSecurityPolicyReportOnly)}

// Nonce returns the response's CSP nonce, for a script that your own Fiber handler writes.
func (s *Site) Nonce(c *fiber.Ctx) string { return visitOf(c).cspNonce() }

func (v *visit) cspNonce() string {
	if v.nonce == "" {
		v.nonce = rand.Text()
	}
	return v.nonce
}

// fillNonce replaces the placeholder in every response. Left as it is, it would be a nonce that anyone knows.
func (v *visit) fillNonce(h *fasthttp.ResponseHeader) {
	for _, name := range policyHeaders {
		if policy := h.PeekCanonical(name); bytes.Contains(policy, noncePlaceholder) {
			h.SetCanonical(name, bytes.ReplaceAll(policy, noncePlaceholder, []byte(v.cspNonce())))
		}
	}
}
