package admin

import (
	"cmp"
	"errors"
	"net/http"
	"slices"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/admin/machine"
)

// localeInfo is what an editor needs to know of a locale.
type localeInfo struct {
	i18n.Coverage
	drafts.Count
	Published    bool         `json:"published"`
	Machine      *machine.Run `json:"machine,omitempty"`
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
	locales, err := s.describeLocales(c)
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"locales": locales, "machine": s.machine != nil})
}

func (s *server) sendLocale(c *fiber.Ctx, locale string) error {
	locales, err := s.describeLocales(c)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(locales, func(l localeInfo) bool { return l.Locale == locale })
	if i < 0 { // a reload has just removed it
		return i18n.ErrUnknownLocale
	}
	return c.JSON(locales[i])
}

// describeLocales leaves out drafts and the machine's runs while the database is down.
func (s *server) describeLocales(c *fiber.Ctx) (locales []localeInfo, err error) {
	ctx := c.UserContext()
	coverages := s.Catalog.Coverage(ctx)
	var counts map[string]drafts.Count
	var runs map[string]*machine.Run
	if !s.Log.ReadsFail() {
		if counts, err = s.drafts.Counts(ctx); err == nil && s.machine != nil {
			runs, err = s.machine.Runs(ctx)
		}
	}
	for _, coverage := range coverages {
		locale, data := coverage.Locale, cldr.For(coverage.Locale)
		_, published := s.Catalog.Offered(locale)
		locales = append(locales, localeInfo{
			Coverage: coverage, Count: counts[locale], Published: published, Machine: runs[locale],
			Name: cmp.Or(data.Name(), locale), Direction: data.Direction(), Editable: caller(c).MayEdit(locale),
			Forms: pluralForms(data.CardinalForms()), OrdinalForms: pluralForms(data.OrdinalForms()),
		})
	}
	return locales, err
}

func (s *server) addLocale(c *fiber.Ctx) error {
	var body struct {
		Locale string `json:"locale"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	locale, err := s.Catalog.AddLocale(c.UserContext(), body.Locale)
	if err != nil {
		return explainReload(err)
	}
	s.Logger.Info("language added", "locale", locale, "by", caller(c).Name)
	return s.sendLocale(c.Status(http.StatusCreated), locale)
}

func (s *server) publishLocale(c *fiber.Ctx) error {
	var body struct {
		Published *bool `json:"published"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	if body.Published == nil {
		return refuse(http.StatusUnprocessableEntity, `The body needs "published": true or false.`)
	}
	locale, err := s.Catalog.Locale(c.UserContext(), c.Params("locale"))
	if err != nil {
		return refuse(http.StatusNotFound, "The site has no locale %.80q.", c.Params("locale"))
	}
	if err := s.Catalog.PublishLocale(c.UserContext(), locale, *body.Published); err != nil {
		return explainReload(err)
	}
	s.Logger.Info("language changed", "locale", locale, "published", *body.Published, "by", caller(c).Name)
	return s.sendLocale(c, locale)
}

func explainReload(err error) error {
	if _, refused := errors.AsType[*i18n.ReloadError](err); refused {
		return refuse(http.StatusUnprocessableEntity, "Nothing was changed, since the site cannot be reloaded: %v", err)
	}
	return err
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
