package jobs

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
)

// A Signature is a way in which senders sign their deliveries.
type Signature int

const (
	// StandardWebhooks is the headers webhook-id, webhook-timestamp and webhook-signature (v1).
	// The secret is base64, usually after "whsec_". Deliveries are answered with 202.
	StandardWebhooks Signature = iota
	// HubSignature is the header X-Hub-Signature-256, as GitHub and Meta send it.
	// The secret is any text. Deliveries are answered with 200, which Meta requires.
	HubSignature
)

// clockTolerance is how far a signed timestamp may be from now. It limits replays.
const clockTolerance = 5 * time.Minute

var errSignature = errors.New("the signature is missing or wrong")

// A verifier checks a request's signature, and returns the delivery's ID if the sender gave one.
type verifier func(c *fiber.Ctx) (id string, err error)

func standardVerifier(secret string) (verifier, error) {
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"), "="))
	if err != nil || len(key) == 0 {
		return nil, errors.New(`the webhook secret must be "whsec_" and base64; make one with: echo whsec_$(openssl rand -base64 32)`)
	}
	return func(c *fiber.Ctx) (string, error) {
		id, stamp := c.Get("Webhook-Id"), c.Get("Webhook-Timestamp")
		sent, err := strconv.ParseInt(stamp, 10, 64)
		if id == "" || err != nil {
			return "", errors.New("the headers webhook-id and webhook-timestamp are required")
		}
		if time.Since(time.Unix(sent, 0)).Abs() > clockTolerance {
			return "", fmt.Errorf("webhook-timestamp is more than %v from this server's clock", clockTolerance)
		}
		want := "v1," + base64.StdEncoding.EncodeToString(sign(key, id+"."+stamp+".", c.BodyRaw()))
		for offered := range strings.FieldsSeq(c.Get("Webhook-Signature")) { // several while a secret is rotated
			if hmac.Equal([]byte(offered), []byte(want)) {
				return id, nil
			}
		}
		return "", errSignature
	}, nil
}

func hubVerifier(secret string) verifier {
	return func(c *fiber.Ctx) (string, error) {
		want := "sha256=" + hex.EncodeToString(sign([]byte(secret), "", c.BodyRaw()))
		if !hmac.Equal([]byte(strings.ToLower(c.Get("X-Hub-Signature-256"))), []byte(want)) {
			return "", errSignature
		}
		return c.Get("X-GitHub-Delivery"), nil
	}
}

func sign(key []byte, prefix string, body []byte) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(prefix))
	mac.Write(body)
	return mac.Sum(nil)
}
