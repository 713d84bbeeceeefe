package exchange

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/format"
)

const (
	sheetName = "Translations"
	// textFormat is the built-in number format "@". What is typed into such a cell stays text, even "=1" or "1/2".
	textFormat = 49
	// maxUnzipped bounds a workbook's XML, which is a few times the size of its text.
	maxUnzipped = 4 * format.MaxFileSize
	// headerSearch is how many rows may come before a sheet's header.
	headerSearch = 50
)

// columnWidths are those of key, context, source, translation, locale, revision, baseline and note.
var columnWidths = []float64{32, 12, 60, 60, 8, 8, 10, 40}

// writeWorkbook writes the rows of an exported CSV file as cells of text.
func writeWorkbook(w io.Writer, table []byte) error {
	rows, err := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(table, []byte("\ufeff")))).ReadAll()
	if err != nil {
		return err
	}
	book := excelize.NewFile()
	defer book.Close()
	sheet, header, styles, err := layOut(book)
	if err != nil {
		return err
	}
	for i, row := range rows {
		cells := make([]any, len(row))
		for column, text := range row {
			// A CSV cell needs an apostrophe to stay text. Here its type sees to that.
			if text = strings.TrimPrefix(text, "'"); len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("%w: the message %q is longer than the %d characters that a cell holds: export another type of file", i18n.ErrBadFile, row[0], excelize.TotalCellChars)
			}
			cell := excelize.Cell{StyleID: styles[column], Value: text}
			if i == 0 {
				cell.StyleID = header
			}
			cells[column] = cell
		}
		if err := sheet.SetRow(fmt.Sprint("A", i+1), cells); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return book.Write(w)
}

// layOut prepares the sheet, and returns the style of its header and of each column.
func layOut(book *excelize.File) (sheet *excelize.StreamWriter, header int, columns []int, err error) {
	style := func(font excelize.Font, wrap bool) int {
		id, styleErr := book.NewStyle(&excelize.Style{NumFmt: textFormat, Font: &font, Alignment: &excelize.Alignment{Vertical: "top", WrapText: wrap}})
		err = cmp.Or(err, styleErr)
		return id
	}
	header = style(excelize.Font{Bold: true}, false)
	text, bookkeeping := style(excelize.Font{}, true), style(excelize.Font{Color: "767676"}, false)
	columns = []int{text, text, text, text, bookkeeping, bookkeeping, bookkeeping, text}
	if err = cmp.Or(err, book.SetSheetName(book.GetSheetName(0), sheetName)); err != nil {
		return nil, 0, nil, err
	}
	if sheet, err = book.NewStreamWriter(sheetName); err != nil {
		return nil, 0, nil, err
	}
	for i, width := range columnWidths {
		err = cmp.Or(err, sheet.SetColWidth(i+1, i+1, width), sheet.SetColStyle(i+1, i+1, columns[i]))
	}
	return sheet, header, columns, cmp.Or(err, sheet.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
}

// readWorkbook returns the one sheet that has translations as CSV, row for row.
func readWorkbook(r io.Reader) (io.Reader, error) {
	data, err := io.ReadAll(io.LimitReader(r, format.MaxFileSize+1))
	if err != nil {
		return nil, err
	}
	if len(data) > format.MaxFileSize {
		return nil, errLarge
	}
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzipped, UnzipXMLSizeLimit: maxUnzipped})
	if err != nil {
		return nil, fmt.Errorf("the file is not an .xlsx workbook, or has a password, or is too large: %w", err)
	}
	defer book.Close()
	var found string
	var table *bytes.Buffer
	for _, name := range book.GetSheetList() {
		switch sheet, err := readSheet(book, name); {
		case err != nil:
			return nil, fmt.Errorf("sheet %q: %w", name, err)
		case sheet != nil && table != nil:
			return nil, fmt.Errorf("the sheets %q and %q both have a column of keys: remove one, or import them one by one", found, name)
		case sheet != nil:
			found, table = name, sheet
		}
	}
	if table == nil {
		return nil, errors.New(`no sheet has a header row with the columns "key" and "translation"`)
	}
	return table, nil
}

var errLarge = fmt.Errorf("the workbook holds more than %d MiB", format.MaxFileSize>>20)

// readSheet returns nil for a sheet without a column of keys, such as a translator's notes.
func readSheet(book *excelize.File, name string) (*bytes.Buffer, error) {
	rows, err := book.Rows(name)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var table bytes.Buffer
	out := csv.NewWriter(&table)
	hasKeys := false
	for number := 1; rows.Next() && (hasKeys || number <= headerSearch); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		if hasKeys = hasKeys || slices.ContainsFunc(cells, format.NamesKeyColumn); !hasKeys {
			cells = nil // a title, which keeps only its row
		}
		for i, text := range cells {
			if strings.HasPrefix(text, "'") {
				cells[i] = "'" + text
			}
		}
		if err := out.Write(cells); err != nil {
			return nil, err
		}
		if table.Len() > format.MaxFileSize {
			return nil, errLarge
		}
	}
	if out.Flush(); !hasKeys {
		return nil, rows.Error()
	}
	return &table, rows.Error()
}
