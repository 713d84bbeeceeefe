package admin

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/internal/admin/exchange"
)

func (s *server) exportLocale(c *fiber.Ctx) error {
	p := params{c: c}
	tag := p.required("locale")
	fileType, err := exchange.TypeFor(cmp.Or(p.text("format"), "json"))
	if err != nil {
		p.reject("format", "xlsx, json, po, xliff or csv")
	}
	options := i18n.ExportOptions{Format: fileType.Name, EditedOnly: p.flag("edited"), Plain: p.flag("plain")}
	if p.err != nil {
		return p.err
	}
	if options.Locale, err = s.offered(c, tag); err != nil {
		return err
	}
	if err := exchange.Export(c.UserContext(), s.Catalog.Editor, c, options); err != nil {
		return err
	}
	c.Attachment(options.Locale + fileType.Extension)
	c.Set(fiber.HeaderContentType, fileType.MediaType)
	return nil
}

func (s *server) importLocale(c *fiber.Ctx) (err error) {
	p := params{c: c}
	options := i18n.ImportOptions{
		Locale: p.text("locale"), Format: p.text("format"), Name: p.text("name"), Author: caller(c).Name,
		DryRun: p.flag("dry_run"), Overwrite: p.flag("overwrite"), Preview: p.text("preview"),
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
	if !caller(c).MayPublish() {
		options.Save, options.Held = s.saveAsDrafts, s.draftsOfOthers(options.Author)
	}
	file, err := readUpload(c, &options)
	if err != nil {
		return err
	}
	defer file.Close()
	report, err := exchange.Import(c.UserContext(), s.Catalog.Editor, file, options)
	if errors.Is(err, format.ErrFileType) {
		return refuse(http.StatusBadRequest, "A file in this format cannot be imported. Send a workbook (.xlsx), CSV, XLIFF, PO, or one of the site's catalog files.")
	}
	if errors.Is(err, i18n.ErrStalePreview) {
		refusal := refuse(http.StatusPreconditionFailed, "Nothing was imported: messages have changed since the preview. The report is a new one.")
		refusal.Report = &report
		return refusal
	}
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

// readUpload returns an import's file, and completes the options from what comes with it. The file is
// the body, or part of a form, which has room for more accepted conflicts than an address has.
func readUpload(c *fiber.Ctx, options *i18n.ImportOptions) (io.ReadCloser, error) {
	for _, id := range c.Context().QueryArgs().PeekMulti("accept") {
		options.Accept = append(options.Accept, string(id))
	}
	if !strings.HasPrefix(c.Get(fiber.HeaderContentType), fiber.MIMEMultipartForm) {
		options.Format = cmp.Or(options.Format, options.Name, "json")
		return io.NopCloser(bytes.NewReader(c.Request().Body())), nil
	}
	form, err := c.MultipartForm()
	if err != nil || len(form.File["file"]) != 1 {
		return nil, refuse(http.StatusBadRequest, "The form needs one file, in the field file.")
	}
	for _, list := range form.Value["accept"] {
		var ids []string
		if json.Unmarshal([]byte(list), &ids) != nil {
			return nil, refuse(http.StatusBadRequest, "The field accept must be a JSON list of the conflicts' IDs.")
		}
		options.Accept = append(options.Accept, ids...)
	}
	options.Name = cmp.Or(options.Name, form.File["file"][0].Filename)
	return form.File["file"][0].Open()
}
