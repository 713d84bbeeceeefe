package i18n_test

import (
	"strings"
	"testing"

	"github.com/weir/weir/i18n"
)

func TestNestedKeysFollowEdits(t *testing.T) {
	c := open(t, i18n.Config{Store: newStore(t), Format: "i18next", Files: folder(
		"en.json", `{"app": "Weir", "hi": "Try $t(app)", "page": "$t(hi): $t(seat, {\"count\": {{n}}})", "seat_one": "a seat", "seat_other": "{{count}} seats"}`,
		"de.json", `{"hi": "Teste $t(app)"}`,
	)})
	texts := func() string { return c.Table("en").T("page", "n", 2) + " | " + c.Table("de").T("hi") }
	older, generation := export(t, c, "json"), c.Table("de").Generation()

	save(t, c, "en", "app", "Dam")
	save(t, c, "en", "seat", "{count, plural, one {# place} other {# places}}")
	equal(t, "edits of the default locale", texts(), "Try Dam: 2 places | Teste Dam")
	equal(t, "cached pages are kept", c.Table("de").Generation() == generation, false)

	report, err := c.Import(t.Context(), strings.NewReader(older), i18n.ImportOptions{Locale: "de", Format: "json"})
	is(t, "Import", err, nil)
	equal(t, "changes from an older export", len(report.Changes), 0)

	save(t, c, "de", "app", "Wehr")
	is(t, "Reload", c.Reload(t.Context()), nil)
	equal(t, "the locale's own edit", texts(), "Try Dam: 2 places | Teste Wehr")

	for _, locale := range []string{"en", "de"} {
		_, err := c.Revert(t.Context(), i18n.Draft{Locale: locale, Key: "app"})
		is(t, "Revert", err, nil)
	}
	equal(t, "reverted", texts(), "Try Weir: 2 places | Teste Weir")
}
