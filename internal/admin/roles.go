package admin

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app/store"
)

// The roles of a token.
const (
	RoleAdmin   = "admin"   // may do everything
	RoleEditor  = "editor"  // reads all messages and changes those of its locales, or of all if it names none
	RoleMetrics = "metrics" // reads stats and metrics
)

// An audience is the roles that may call a route.
type audience struct {
	roles []string // nil admits even a request without a token
	// inOutage admits tokens that were valid lately while the database cannot be asked.
	inOutage bool
}

var (
	anyone    = audience{}
	admins    = audience{roles: []string{RoleAdmin}}
	editors   = audience{roles: []string{RoleAdmin, RoleEditor}}
	watchers  = audience{roles: []string{RoleAdmin, RoleMetrics}, inOutage: true}
	everyRole = audience{roles: []string{RoleAdmin, RoleEditor, RoleMetrics}, inOutage: true}
)

func (a audience) includes(user store.Token) bool { return slices.Contains(a.roles, user.Role) }

type userKey struct{}

// caller returns the token of a request that was admitted.
func caller(c *fiber.Ctx) store.Token { return c.Locals(userKey{}).(store.Token) }

func mayEdit(user store.Token, locale string) bool {
	same := func(own string) bool { return strings.EqualFold(own, locale) }
	return len(user.Locales) == 0 || slices.ContainsFunc(user.Locales, same)
}

// offered returns the site's spelling of a locale.
func (s *server) offered(tag string) (string, error) {
	locale, ok := s.Catalog.Offered(tag)
	if !ok {
		return "", refuse(http.StatusUnprocessableEntity, "The site has no locale %q; it has %s.", tag, strings.Join(s.Catalog.Locales(), ", "))
	}
	return locale, nil
}

// editable is like offered, for a locale that the caller wants to change.
func (s *server) editable(c *fiber.Ctx, tag string) (string, error) {
	locale, err := s.offered(tag)
	if user := caller(c); err == nil && !mayEdit(user, locale) {
		return "", refuse(http.StatusForbidden, "This token may change only %s.", strings.Join(user.Locales, ", "))
	}
	return locale, err
}
