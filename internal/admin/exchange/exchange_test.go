package exchange_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/xuri/excelize/v2"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/exchange"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// site has the German texts under the keys k00, k01 and so on.
func site(t *testing.T, texts ...string) *i18n.Catalog {
	english, german := map[string]string{}, map[string]string{}
	for i, text := range texts {
		english[fmt.Sprintf("k%02d", i)], german[fmt.Sprintf("k%02d", i)] = "Source", text
	}
	quiet := slog.New(slog.DiscardHandler)
	db := must(store.Open(t.Context(), store.Config{Dir: t.TempDir(), Logger: quiet}))
	files := fstest.MapFS{"en.json": {Data: must(json.Marshal(english))}, "de.json": {Data: must(json.Marshal(german))}}
	catalog := must(i18n.New(i18n.Config{Files: files, Store: db, Logger: quiet}))
	t.Cleanup(func() { check(errors.Join(catalog.Close(), db.Close())) })
	return catalog
}

func exported(t *testing.T, c *i18n.Catalog) *excelize.File {
	var file bytes.Buffer
	check(exchange.Export(t.Context(), c.Editor, &file, i18n.ExportOptions{Locale: "de", Format: "xlsx"}))
	return must(excelize.OpenReader(&file))
}

func imported(t *testing.T, c *i18n.Catalog, book *excelize.File) (i18n.ImportReport, error) {
	return exchange.Import(t.Context(), c.Editor, must(book.WriteToBuffer()), i18n.ImportOptions{Name: "Übersetzung.XLSX"})
}

const sheet = "Translations"

func TestCellsStayTextAndComeBackUnchanged(t *testing.T) {
	texts := []string{"=1+1", "007", "1/2", "TRUE", "'tis", "''x", " padded ", "two\nlines", "a\r\nb", "_x000D_", "bell\a", "<b>&amp;</b>", "@x", "😀"}
	c := site(t, texts...)
	book := exported(t, c)
	for i, want := range texts {
		cell := fmt.Sprint("D", i+2)
		style := must(book.GetStyle(must(book.GetCellStyle(sheet, cell))))
		if got := must(book.GetCellValue(sheet, cell)); got != strings.NewReplacer("\r", "", "\a", "\ufffd").Replace(want) && got != want || style.NumFmt != 49 || must(book.GetCellFormula(sheet, cell)) != "" {
			t.Errorf("%q is in the workbook as %q, with the format %d", want, got, style.NumFmt)
		}
	}
	if report := must(imported(t, c, book)); report.Unchanged != len(texts) {
		t.Errorf("%+v", report)
	}
}

func TestAWorkbookAsATranslatorSendsItBack(t *testing.T) {
	c := site(t, "eins\nzwei", "alt", "geleert", "bleibt")
	book := exported(t, c)
	check(book.SetCellStr(sheet, "D3", "'neu"))
	check(book.SetCellStr(sheet, "D4", ""))
	check(book.InsertRows(sheet, 1, 2))
	check(book.SetCellStr(sheet, "A1", "Texte,\n\"Runde 2\""))
	must(book.NewSheet("Notizen"))
	check(book.SetCellStr("Notizen", "A1", "Fragen"))
	check(book.MoveSheet("Notizen", sheet))
	check(c.SaveAll(t.Context(), []i18n.Draft{{Locale: "de", Key: "k03", Text: "von einer Kollegin"}}, 0))

	report := must(imported(t, c, book))
	if len(report.Changes) != 1 || report.Changes[0].Line != 5 || len(report.Skipped) != 1 || report.Skipped[0].Line != 6 || len(report.Conflicts) > 0 {
		t.Errorf("%+v", report)
	}
	if got := c.Table("de").T("k01") + ", " + c.Table("de").T("k03"); got != "'neu, von einer Kollegin" {
		t.Error(got)
	}

	check(book.SetCellStr("Notizen", "A1", "Key"))
	if _, err := imported(t, c, book); !errors.Is(err, i18n.ErrBadFile) || !strings.Contains(err.Error(), "Notizen") {
		t.Errorf("two sheets with keys: %v", err)
	}
}

func TestWhatAWorkbookCannotHoldIsRefused(t *testing.T) {
	c := site(t, strings.Repeat("x", 40_000))
	if err := exchange.Export(t.Context(), c.Editor, &bytes.Buffer{}, i18n.ExportOptions{Locale: "de", Format: "xlsx"}); err == nil || !strings.Contains(err.Error(), "k00") {
		t.Errorf("a message longer than a cell: %v", err)
	}
	for name, want := range map[string]string{"de.xlsx": "not an .xlsx workbook", "de.xls": "save it as .xlsx"} {
		_, err := exchange.Import(t.Context(), c.Editor, strings.NewReader("key,translation\n"), i18n.ImportOptions{Name: name})
		if !errors.Is(err, i18n.ErrBadFile) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
