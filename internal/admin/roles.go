package admin

import (
	"net/http"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admin/access"
)

// An audience is the roles that may call a route.
type audience struct {
	roles []access.Role // nil admits even a request without a token
	// inOutage admits tokens that were valid lately while the database cannot be asked.
	inOutage bool
}

var (
	anyone      = audience{}
	admins      = audience{roles: []access.Role{access.Admin}}
	editors     = audience{roles: []access.Role{access.Admin, access.Editor}}
	translators = audience{roles: []access.Role{access.Admin, access.Editor, access.Translator}}
	watchers    = audience{roles: []access.Role{access.Admin, access.Metrics}, inOutage: true}
	everyRole   = audience{roles: []access.Role{access.Admin, access.Editor, access.Translator, access.Metrics}, inOutage: true}
)

func (a audience) includes(user access.Token) bool { return slices.Contains(a.roles, user.Role) }

func (a audience) String() string {
	names := make([]string, len(a.roles))
	for i, role := range a.roles {
		names[i] = string(role)
	}
	return strings.Join(names, " or ")
}

type userKey struct{}

// caller returns the token of a request that was admitted.
func caller(c *fiber.Ctx) access.Token { return c.Locals(userKey{}).(access.Token) }

// offered returns the site's spelling of a locale, published or not.
func (s *server) offered(c *fiber.Ctx, tag string) (string, error) {
	locale, err := s.Catalog.Locale(c.UserContext(), tag)
	if err != nil {
		return "", refuse(http.StatusUnprocessableEntity, "The site has no locale %.80q; it has %s.", tag, strings.Join(s.Catalog.EditableLocales(), ", "))
	}
	return locale, nil
}

// editable is like offered, for a locale that the caller wants to change.
func (s *server) editable(c *fiber.Ctx, tag string) (string, error) {
	locale, err := s.offered(c, tag)
	if user := caller(c); err == nil && !user.MayEdit(locale) {
		return "", refuse(http.StatusForbidden, "This token may change only %s.", strings.Join(user.Locales, ", "))
	}
	return locale, err
}
