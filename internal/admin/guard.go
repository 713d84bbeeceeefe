package admin

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/database"
)

// userHeader is where the interface says whom its tab works for, since all tabs share one cookie.
const userHeader = "Weir-User"

var (
	errSignedOut    = refuse(http.StatusUnauthorized, "Send a valid token as Authorization: Bearer TOKEN, or sign in.")
	errSessionEnded = refuse(http.StatusUnauthorized, "Your session has ended: it expired, someone signed out or in with another tab, or your token was revoked. Sign in to go on.")
)

// A credential is a token's secret, or the value of the session cookie.
type credential struct {
	secret  string
	session bool
}

func credentialOf(h *fasthttp.RequestHeader) credential {
	scheme, secret, _ := strings.Cut(string(h.Peek(fiber.HeaderAuthorization)), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return credential{secret: strings.TrimSpace(secret)}
	}
	return credential{secret: string(h.Cookie(sessionCookie)), session: true}
}

// A guard decides who a request comes from.
type guard struct {
	keys     *access.Keyring
	timeout  time.Duration
	failures *failures
	recent   *recent
}

func newGuard(cfg Config) *guard {
	return &guard{keys: access.New(database.Of(cfg.Store), cfg.Token), timeout: cfg.lookupTimeout, failures: newFailures(cfg.Logger), recent: newRecent()}
}

// admit lets a request go on if it comes from the audience.
func (g *guard) admit(a audience) fiber.Handler {
	return func(c *fiber.Ctx) error {
		if crossOrigin(c) {
			return refuse(http.StatusForbidden, "Requests from other origins are refused.")
		}
		if a.roles == nil {
			return c.Next()
		}
		user, err := g.authenticate(c, credentialOf(&c.Request().Header), a.inOutage)
		switch expected, _ := url.PathUnescape(c.Get(userHeader)); {
		case expected != "" && errors.Is(err, errSignedOut):
			return errSessionEnded
		case err != nil:
			return err
		case expected != "" && expected != user.Name:
			return refuse(http.StatusUnauthorized, "%s has signed in with this browser since. Sign in again to go on as %s.", user.Name, expected)
		}
		if !a.includes(user) {
			return refuse(http.StatusForbidden, "This needs the role %s.", a)
		}
		c.Locals(userKey{}, user)
		return c.Next()
	}
}

// crossOrigin goes by what browsers say of a request. Over plain HTTP they send only Origin.
func crossOrigin(c *fiber.Ctx) bool {
	if site := c.Get("Sec-Fetch-Site"); site != "" {
		return site != "same-origin" && site != "none"
	}
	origin := c.Get(fiber.HeaderOrigin)
	from, err := url.Parse(origin)
	return origin != "" && (err != nil || !strings.EqualFold(from.Host, string(c.Request().Host())))
}

// authenticate identifies a credential, limits guessing, and bridges a database outage if allowed.
func (g *guard) authenticate(c *fiber.Ctx, cred credential, inOutage bool) (access.Token, error) {
	guess := !cred.session
	if guess {
		g.failures.slow(c)
	}
	user, err := g.identify(c.UserContext(), cred)
	switch {
	case err == nil:
		g.recent.add(cred, user)
	case errors.Is(err, access.ErrNotFound):
		g.recent.remove(cred)
		if guess {
			return user, g.failures.count(c)
		}
		return user, errSignedOut
	case inOutage:
		if known, ok := g.recent.find(cred); ok {
			return known, nil
		}
	}
	return user, err
}

// identify returns the token behind a credential, or access.ErrNotFound.
func (g *guard) identify(ctx context.Context, cred credential) (access.Token, error) {
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	if !cred.session {
		return g.keys.Authenticate(ctx, cred.secret)
	}
	for _, secret := range sessionSecrets(cred.secret) {
		if user, err := g.keys.Session(ctx, secret); !errors.Is(err, access.ErrNotFound) {
			return user, err
		}
	}
	return access.Token{}, access.ErrNotFound
}
