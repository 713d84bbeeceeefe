package i18n

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"
)

type tableKey struct{}

// Middleware resolves each request's table once, for [From]. The locale is the route's
// parameter named "locale" if that is offered, and otherwise follows Accept-Language.
func (c *Catalog) Middleware() fiber.Handler {
	return func(ctx *fiber.Ctx) error {
		locale, ok := c.Offered(ctx.Params("locale"))
		if !ok {
			locale = c.Negotiate(ctx.Get(fiber.HeaderAcceptLanguage))
			ctx.Vary(fiber.HeaderAcceptLanguage)
		}
		ctx.Set(fiber.HeaderContentLanguage, locale)
		ctx.Locals(tableKey{}, c.table(ctx.UserContext(), locale))
		return ctx.Next()
	}
}

// From returns the table that [Catalog.Middleware] chose for the request. It panics if that did not run.
func From(ctx *fiber.Ctx) *Table {
	t, ok := ctx.Locals(tableKey{}).(*Table)
	if !ok {
		panic("i18n: From needs Catalog.Middleware to run before this handler")
	}
	return t
}

// Handler returns a handler that calls [Catalog.Invalidate] for a POST with "Authorization: Bearer token"
// and the body {"locale":"de"} or {}. With an empty token it refuses everyone.
func (c *Catalog) Handler(token string) fiber.Handler {
	want := sha256.Sum256([]byte(token))
	return func(ctx *fiber.Ctx) error {
		scheme, given, _ := strings.Cut(ctx.Get(fiber.HeaderAuthorization), " ")
		got := sha256.Sum256([]byte(given))
		if token == "" || !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1 {
			ctx.Set(fiber.HeaderWWWAuthenticate, "Bearer")
			return refuse(ctx, fiber.StatusUnauthorized, "A valid bearer token is required.")
		}
		if ctx.Method() != fiber.MethodPost {
			ctx.Set(fiber.HeaderAllow, fiber.MethodPost)
			return refuse(ctx, fiber.StatusMethodNotAllowed, "Use POST.")
		}
		var body struct{ Locale string }
		if raw := ctx.BodyRaw(); len(raw) > 0 && json.Unmarshal(raw, &body) != nil {
			return refuse(ctx, fiber.StatusBadRequest, `The body must be {"locale":"de"} or {}.`)
		}
		err := c.Invalidate(ctx.UserContext(), body.Locale)
		switch _, refused := errors.AsType[*ReloadError](err); {
		case refused || errors.Is(err, ErrUnknownLocale):
			return refuse(ctx, fiber.StatusUnprocessableEntity, err.Error())
		case err != nil:
			c.config.Logger.Error("an invalidation failed", "error", err)
			return refuse(ctx, fiber.StatusInternalServerError, "The translations could not be reread; the server's log has the cause.")
		}
		return ctx.SendStatus(fiber.StatusNoContent)
	}
}

func refuse(ctx *fiber.Ctx, status int, detail string) error {
	return ctx.Status(status).JSON(fiber.Map{"status": status, "title": http.StatusText(status), "detail": detail}, "application/problem+json")
}
