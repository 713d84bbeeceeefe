package access

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
)

// A Role says what a token may do.
type Role string

// The roles.
const (
	Admin      Role = "admin"      // may do everything
	Editor     Role = "editor"     // reads all messages and changes those of its locales, or of all if it names none
	Translator Role = "translator" // is an editor whose changes are drafts, for an editor to approve
	Metrics    Role = "metrics"    // reads stats and metrics
)

// OwnerName is the name of the site's own token, which is not in the database.
const OwnerName = "owner"

const maxNameLength = 64

// A Token is a named credential.
type Token struct {
	Name    string    `json:"name"`
	Role    Role      `json:"role"`
	Locales []string  `json:"locales,omitempty"`
	Created time.Time `json:"created"`
}

// MayEdit reports whether the token's locales include this one.
func (t Token) MayEdit(locale string) bool {
	same := func(own string) bool { return strings.EqualFold(own, locale) }
	return len(t.Locales) == 0 || slices.ContainsFunc(t.Locales, same)
}

// MayPublish reports whether the token's changes go live, and whether it may approve drafts.
func (t Token) MayPublish() bool { return t.Role == Admin || t.Role == Editor }

func (t Token) check() error {
	switch {
	case t.Name == "" || utf8.RuneCountInString(t.Name) > maxNameLength || !utf8.ValidString(t.Name):
		return fmt.Errorf("%w: its name must be 1 to %d characters", ErrInvalid, maxNameLength)
	case strings.HasPrefix(t.Name, ownerMark) || t.Name != strings.TrimSpace(t.Name) || strings.ContainsFunc(t.Name, unicode.IsControl):
		return fmt.Errorf("%w: its name cannot start with %s, start or end with a space, or hold control characters", ErrInvalid, ownerMark)
	case strings.EqualFold(t.Name, OwnerName):
		return fmt.Errorf("%w: the name %q is kept for the site's own token", ErrInvalid, OwnerName)
	case !slices.Contains([]Role{Admin, Editor, Translator, Metrics}, t.Role):
		return fmt.Errorf("%w: its role must be %s, %s, %s or %s, not %q", ErrInvalid, Admin, Editor, Translator, Metrics, t.Role)
	case t.Role != Editor && t.Role != Translator && len(t.Locales) > 0:
		return fmt.Errorf("%w: only an editor or a translator has locales", ErrInvalid)
	}
	return nil
}

// canonical returns the locales as the catalog spells them.
func canonical(locales []string) ([]string, error) {
	tags := make([]string, len(locales))
	for i, written := range locales {
		tag, err := language.Raw.Parse(written)
		if err != nil {
			return nil, fmt.Errorf("%w: %q is not a language tag", ErrInvalid, written)
		}
		tags[i] = tag.String()
	}
	return tags, nil
}
