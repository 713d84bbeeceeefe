package admin

import (
	"cmp"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
)

// localeInfo is what an editor needs to know of a locale.
type localeInfo struct {
	i18n.Coverage
	Name         string       `json:"name"`
	Direction    string       `json:"direction"`
	Editable     bool         `json:"editable"`
	Forms        []pluralForm `json:"forms"`
	OrdinalForms []pluralForm `json:"ordinal_forms"`
}

type pluralForm struct {
	Form    string   `json:"form"`
	Samples []string `json:"samples"`
}

func (s *server) listLocales(c *fiber.Ctx) error {
	var locales []localeInfo
	for _, coverage := range s.Catalog.Coverage(c.UserContext()) {
		data := cldr.For(coverage.Locale)
		locales = append(locales, localeInfo{
			Coverage: coverage, Name: cmp.Or(data.Name(), coverage.Locale), Direction: data.Direction(),
			Editable: caller(c).MayEdit(coverage.Locale),
			Forms:    pluralForms(data.CardinalForms()), OrdinalForms: pluralForms(data.OrdinalForms()),
		})
	}
	return c.JSON(fiber.Map{"locales": locales})
}

func pluralForms(samples []cldr.Sample) []pluralForm {
	forms := make([]pluralForm, len(samples))
	for i, sample := range samples {
		forms[i].Form = sample.Form.String()
		for _, n := range sample.Numbers {
			forms[i].Samples = append(forms[i].Samples, n.String())
		}
	}
	return forms
}
