package admin

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admin/access"
)

const (
	sessionCookie   = "weir_session"
	sessionLifetime = 7 * 24 * time.Hour
	// maxSessions is how many sites on one host a browser can be signed in to.
	maxSessions = 8
)

// sessionSecrets splits the cookie's value, newest first. Cookies ignore ports, so all sites on a host
// share this one: each adds and removes its own session, and leaves those that it does not know.
func sessionSecrets(cookie string) []string {
	secrets := strings.FieldsFunc(cookie, func(r rune) bool { return r == '.' })
	return secrets[:min(len(secrets), maxSessions)]
}

type sessionAnswer struct {
	User *access.Token `json:"user"`
}

// currentSession answers 200 to a stranger too: the interface asks before it knows.
func (g *guard) currentSession(c *fiber.Ctx) error {
	user, err := g.authenticate(c, credential{secret: c.Cookies(sessionCookie), session: true}, true)
	if errors.Is(err, errSignedOut) {
		return c.JSON(sessionAnswer{})
	}
	if err != nil {
		return err
	}
	return c.JSON(sessionAnswer{&user})
}

func (g *guard) signIn(c *fiber.Ctx) error {
	var body struct {
		Token string `json:"token"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	user, err := g.authenticate(c, credential{secret: body.Token}, false)
	if err != nil {
		return err
	}
	others, err := g.endSession(c)
	if err != nil {
		return err
	}
	secret, err := g.keys.StartSession(c.UserContext(), user, time.Now().Add(sessionLifetime))
	if err != nil {
		return err
	}
	setSessionCookie(c, append([]string{secret}, others[:min(len(others), maxSessions-1)]...))
	return c.JSON(sessionAnswer{&user})
}

func (g *guard) signOut(c *fiber.Ctx) error {
	others, err := g.endSession(c)
	if err != nil {
		return err
	}
	setSessionCookie(c, others)
	return c.SendStatus(http.StatusNoContent)
}

// endSession ends the browser's session at this site, if it has one, and returns the cookie's other secrets.
func (g *guard) endSession(c *fiber.Ctx) (others []string, err error) {
	for _, secret := range sessionSecrets(c.Cookies(sessionCookie)) {
		user, err := g.identify(c.UserContext(), credential{secret: secret, session: true})
		if errors.Is(err, access.ErrNotFound) {
			others = append(others, secret)
			continue
		}
		if err != nil {
			return nil, err
		}
		g.recent.forget(user.Name)
		if err := g.keys.EndSession(c.UserContext(), secret); err != nil {
			return nil, err
		}
	}
	return others, nil
}

// setSessionCookie names a path because cookies ignore ports: the site's pages must not get this one.
func setSessionCookie(c *fiber.Ctx, secrets []string) {
	expires := time.Now().Add(sessionLifetime)
	if len(secrets) == 0 {
		expires = time.Unix(1, 0)
	}
	c.Cookie(&fiber.Cookie{
		Name: sessionCookie, Value: strings.Join(secrets, "."), Expires: expires, Path: "/api/",
		HTTPOnly: true, SameSite: fiber.CookieSameSiteStrictMode, Secure: c.Secure(),
	})
}
