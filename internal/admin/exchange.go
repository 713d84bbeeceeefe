package admin

import (
	"bytes"
	"cmp"
	"net/http"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
)

func (p *params) codec() format.Codec {
	codec, err := format.CodecFor(cmp.Or(p.text("format"), string(format.JSON)))
	if err != nil {
		p.reject("format", "json, po, xliff or csv")
	}
	return codec
}

func (s *server) exportLocale(c *fiber.Ctx) error {
	p := params{c: c}
	tag, codec, editedOnly := p.required("locale"), p.codec(), p.flag("edited")
	if p.err != nil {
		return p.err
	}
	locale, err := s.offered(tag)
	if err != nil {
		return err
	}
	options := i18n.ExportOptions{Locale: locale, Format: string(codec), EditedOnly: editedOnly}
	if err := s.Catalog.Export(c.UserContext(), c, options); err != nil {
		return err
	}
	c.Attachment(locale + codec.Extension())
	c.Set(fiber.HeaderContentType, codec.MediaType())
	return nil
}

func (s *server) importLocale(c *fiber.Ctx) (err error) {
	p := params{c: c}
	options := i18n.ImportOptions{
		Locale: p.text("locale"), Format: string(p.codec()), Author: caller(c).Name,
		DryRun: p.flag("dry_run"), Overwrite: p.flag("overwrite"),
	}
	switch {
	case p.err != nil:
		return p.err
	case options.Locale != "":
		if options.Locale, err = s.editable(c, options.Locale); err != nil {
			return err
		}
	case len(caller(c).Locales) > 0:
		return refuse(http.StatusForbidden, "A token for some locales must name the one to import, in the parameter locale.")
	}
	report, err := s.Catalog.Import(c.UserContext(), bytes.NewReader(c.Request().Body()), options)
	if len(report.Invalid) > 0 {
		refusal := refuse(http.StatusUnprocessableEntity, "Nothing was imported, because of invalid messages: %d in all.", len(report.Invalid))
		refusal.Report = &report
		return refusal
	}
	if err != nil {
		return err
	}
	return c.JSON(report)
}
