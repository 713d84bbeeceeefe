package i18n_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/weir/weir/i18n"
)

// Coverage and the filters reuse what they worked out for earlier tables. An entry's statuses are always worked out anew.
func TestCoverageAndFiltersFollowEveryChange(t *testing.T) {
	const messages = 150 // in three chunks
	random, locales := rand.New(rand.NewPCG(16, 0)), []string{"en", "de", "de-AT"}
	texts := []string{"one", "two", "three {{name}}", "see $t(k149)"}
	files := folder("en.json", "", "de.json", "", "de-AT.json", "")
	write := func(locale string) {
		catalog := map[string]string{"k149": "included"}
		for i := range messages - 1 {
			if locale == "en" || random.IntN(3) > 0 {
				catalog[fmt.Sprintf("k%03d", i)] = texts[random.IntN(len(texts))]
			}
		}
		files[locale+".json"].Data, _ = json.Marshal(catalog)
	}
	for _, locale := range locales {
		write(locale)
	}
	c := open(t, i18n.Config{Files: files, Format: "i18next", Store: newStore(t)})
	for step := range 30 {
		d := i18n.Draft{Locale: locales[random.IntN(3)], Key: fmt.Sprintf("k%03d", random.IntN(messages+20)), Text: texts[random.IntN(2)]}
		if step%3 == 0 {
			d.Key = "k149"
		}
		switch random.IntN(10) {
		case 0:
			write(d.Locale)
			is(t, "Invalidate", c.Invalidate(t.Context(), ""), nil)
		case 1, 2:
			_, err := c.Revert(t.Context(), d)
			is(t, "Revert", err, nil)
		default:
			save(t, c, d.Locale, d.Key, d.Text)
		}
		for _, got := range c.Coverage(t.Context()) {
			list := func(status i18n.Status) i18n.Listing {
				listing, err := c.List(t.Context(), i18n.Query{Locale: got.Locale, Status: status, Limit: 1000})
				is(t, "List", err, nil)
				return listing
			}
			all, having := list(""), map[i18n.Status]int{}
			for _, entry := range all.Entries {
				for _, status := range entry.Statuses {
					having[status]++
				}
			}
			equal(t, fmt.Sprint("step ", step), got, i18n.Coverage{
				Locale: got.Locale, Total: all.Total, Translated: all.Total - having[i18n.Missing], Missing: having[i18n.Missing], Edited: having[i18n.Edited],
				Outdated: having[i18n.Outdated], Invalid: having[i18n.Invalid], Merged: having[i18n.Merged], Conflict: having[i18n.Conflict],
			})
			equal(t, fmt.Sprint("the filter at step ", step), list(i18n.Outdated).Total, having[i18n.Outdated])
		}
	}
}
