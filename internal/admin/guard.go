package admin

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/weir/weir/app/store"
)

// lookupTimeout is short so that a frozen database does not freeze the dashboard too.
const lookupTimeout = 3 * time.Second

var errSignedOut = refuse(http.StatusUnauthorized, "Send a valid token as Authorization: Bearer TOKEN, or sign in.")

// A credential is a token's secret or a session's.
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
	store *store.Store
	// ownerSubject stands for the owner's token in sessions, which therefore end when it changes.
	ownerSubject string
	failures     *failures
	recent       *recent
}

func newGuard(cfg Config) *guard {
	return &guard{store: cfg.Store, ownerSubject: subjectOf(cfg.Token), failures: newFailures(cfg.Logger), recent: newRecent()}
}

// subjectOf starts with a character that no token's name may have.
func subjectOf(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return "#" + hex.EncodeToString(sum[:])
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
		if err != nil {
			return err
		}
		if !a.includes(user) {
			return refuse(http.StatusForbidden, "This needs the role %s.", strings.Join(a.roles, " or "))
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
func (g *guard) authenticate(c *fiber.Ctx, cred credential, inOutage bool) (store.Token, error) {
	guess := !cred.session
	if guess {
		g.failures.slow(c)
	}
	user, err := g.identify(c.UserContext(), cred)
	switch {
	case err == nil:
		g.recent.add(cred, user)
	case errors.Is(err, store.ErrNotFound):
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

// identify returns the token behind a credential, or store.ErrNotFound.
func (g *guard) identify(ctx context.Context, cred credential) (store.Token, error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	switch {
	case cred.secret == "":
		return store.Token{}, store.ErrNotFound
	case cred.session:
		return g.sessionUser(ctx, cred.secret)
	case subtle.ConstantTimeCompare([]byte(subjectOf(cred.secret)), []byte(g.ownerSubject)) == 1:
		return owner, nil
	}
	return g.store.Authenticate(ctx, cred.secret)
}

func (g *guard) sessionUser(ctx context.Context, secret string) (store.Token, error) {
	subject, err := g.store.Session(ctx, secret)
	if err != nil {
		return store.Token{}, err
	}
	if subject == g.ownerSubject {
		return owner, nil
	}
	tokens, err := g.store.Tokens(ctx)
	if err != nil {
		return store.Token{}, err
	}
	if i := slices.IndexFunc(tokens, func(t store.Token) bool { return t.Name == subject }); i >= 0 {
		return tokens[i], nil
	}
	return store.Token{}, store.ErrNotFound
}
