package jobs

import (
	"cmp"
	"crypto/hmac"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"github.com/gofiber/fiber/v2/utils"
	"golang.org/x/time/rate"
)

// A Delivery is a webhook request whose signature was right.
type Delivery struct {
	ID    string `json:"id,omitempty"`    // webhook-id or X-GitHub-Delivery; Meta sends none
	Event string `json:"event,omitempty"` // X-GitHub-Event
	Body  string `json:"body"`            // exactly as it was signed
}

// WebhookConfig configures [Webhook]. Only Secret is required.
type WebhookConfig struct {
	Secret    string
	Signature Signature // default StandardWebhooks
	// VerifyToken is the token that Meta sends with hub.challenge. If it is set, route GET here too.
	VerifyToken string
	// Window is how long a repeat is recognised, by its ID or else its body. The default is a week.
	Window  time.Duration
	MaxBody int // in bytes; default 1 MiB
	// Check, unless nil, sees each signed delivery first. An error refuses it with 400 and is shown to the sender.
	Check func(Delivery) error
}

type webhook struct {
	WebhookConfig
	kind     *Kind[Delivery]
	verify   verifier
	accepted int // status
	log      *slog.Logger
	failures rate.Sometimes
}

// Webhook returns a handler that verifies a delivery, stores it as a job of the given kind, and
// answers at once. A repeat is acknowledged and not run. What cannot be stored gets 503.
func Webhook(kind *Kind[Delivery], config WebhookConfig) (fiber.Handler, error) {
	h := &webhook{WebhookConfig: config, kind: kind, log: kind.workers[0].runner.log, failures: rate.Sometimes{Interval: 10 * time.Second}}
	h.MaxBody = cmp.Or(h.MaxBody, 1<<20)
	var err error
	switch {
	case h.Secret == "":
		err = errors.New("WebhookConfig.Secret is required")
	case h.Window < 0:
		err = errors.New("WebhookConfig.Window is negative")
	case h.MaxBody < 0:
		err = errors.New("WebhookConfig.MaxBody is negative")
	case h.Signature == StandardWebhooks:
		h.accepted = fiber.StatusAccepted
		h.verify, err = standardVerifier(h.Secret)
	case h.Signature == HubSignature:
		h.accepted, h.verify = fiber.StatusOK, hubVerifier(h.Secret)
	default:
		err = errors.New("WebhookConfig.Signature is unknown")
	}
	if err != nil {
		return nil, fmt.Errorf("jobs: %w", err)
	}
	return h.serve, nil
}

func (h *webhook) serve(c *fiber.Ctx) error {
	c.Set(fiber.HeaderCacheControl, "no-store")
	if c.Method() == fiber.MethodGet {
		return h.answerChallenge(c)
	}
	body := c.BodyRaw() // Body would inflate what nobody has signed yet
	if len(body) > h.MaxBody {
		return refuse(c, fiber.StatusRequestEntityTooLarge, fmt.Sprintf("the body may have %d bytes", h.MaxBody))
	}
	id, err := h.verify(c)
	if err != nil {
		return refuse(c, fiber.StatusUnauthorized, err.Error())
	}
	if !utf8.Valid(body) {
		return refuse(c, fiber.StatusBadRequest, "the body must be UTF-8 text, and not compressed")
	}
	// Fiber reuses the request's strings, and the key may be read after this handler has given up.
	delivery := Delivery{ID: strings.Clone(id), Event: strings.Clone(c.Get("X-GitHub-Event")), Body: string(body)}
	if h.Check != nil {
		if err := h.Check(delivery); err != nil {
			return refuse(c, fiber.StatusBadRequest, err.Error())
		}
	}
	return h.store(c, delivery)
}

func (h *webhook) store(c *fiber.Ctx, d Delivery) error {
	fromGitHub := h.Signature == HubSignature && d.ID != "" // which never resends by itself
	err := h.kind.Enqueue(c.UserContext(), d, KeyFor(cmp.Or(d.ID, "body:"+d.Body), h.Window),
		func(r *request) { r.anySize, r.lastChance = true, fromGitHub })
	if err == nil {
		return c.SendStatus(h.accepted)
	}
	if fromGitHub {
		h.log.Error("a GitHub delivery was not stored; redeliver it from GitHub", "delivery", fmt.Sprintf("%.80s", d.ID), "error", err)
	}
	c.Set(fiber.HeaderRetryAfter, "5")
	if errors.Is(err, ErrFull) {
		return refuse(c, fiber.StatusServiceUnavailable, "too many deliveries are waiting")
	}
	h.failures.Do(func() { h.log.Error("webhook deliveries cannot be stored", "error", err) })
	return refuse(c, fiber.StatusServiceUnavailable, "the delivery could not be stored")
}

// answerChallenge proves to Meta that this endpoint wants its deliveries.
func (h *webhook) answerChallenge(c *fiber.Ctx) error {
	if h.VerifyToken == "" || c.Query("hub.mode") != "subscribe" || !hmac.Equal([]byte(c.Query("hub.verify_token")), []byte(h.VerifyToken)) {
		return refuse(c, fiber.StatusForbidden, "hub.mode or hub.verify_token is wrong")
	}
	c.Set(fiber.HeaderContentType, fiber.MIMETextPlainCharsetUTF8)
	c.Set(fiber.HeaderXContentTypeOptions, "nosniff")
	return c.SendString(c.Query("hub.challenge"))
}

func refuse(c *fiber.Ctx, status int, detail string) error {
	return c.Status(status).JSON(fiber.Map{"status": status, "title": utils.StatusMessage(status), "detail": detail}, "application/problem+json")
}
