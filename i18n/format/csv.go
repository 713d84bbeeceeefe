package format

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// headerSearch is how many lines may come before the header.
const headerSearch = 50

// notText matches what a spreadsheet would run as a formula or turn into a number, a date, a time or a truth value.
var notText = regexp.MustCompile(`(?i)^(?:[\t\r\n']|\s*[=+@＝＋－＠-]|[^\pL]*\d[^\pL]*(?:e[+-]?\d+|[ap]m)?\s*$|\s*(?:true|false)\s*$|#[a-z/0]+[!?]?$` +
	`|[\d\s,./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s,./-]*\d[\d\s,./-]*$|\d[\d\s./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*$)`)

// guard keeps a cell text with the apostrophe that spreadsheets use for that.
func guard(cell string) string {
	if notText.MatchString(cell) {
		return "'" + cell
	}
	return cell
}

func unguard(cell string) string {
	if rest, ok := strings.CutPrefix(cell, "'"); ok && notText.MatchString(rest) {
		return rest
	}
	return cell
}

func writeCSV(doc Document) ([]byte, error) {
	rows := [][]string{{"key", "context", "source", "translation", "locale", "revision", "baseline"}}
	hasNotes := slices.ContainsFunc(doc.Units, func(u Unit) bool { return u.Note != "" })
	if hasNotes {
		rows[0] = append(rows[0], "note")
	}
	for _, u := range doc.Units {
		row := []string{u.Key, u.Context, strings.ToValidUTF8(u.Source, "\ufffd"), u.Text, doc.Locale}
		for i, cell := range row {
			// Reading drops one carriage return before each line feed.
			row[i] = strings.ReplaceAll(guard(cell), "\r\n", "\r\r\n")
		}
		if row = append(row, strconv.FormatInt(doc.Revision, 10), u.Baseline.String()); hasNotes {
			row = append(row, guard(strings.ToValidUTF8(u.Note, "\ufffd")))
		}
		rows = append(rows, row)
	}
	b := bytes.NewBufferString("\ufeff") // without it, Excel does not read UTF-8
	err := csv.NewWriter(b).WriteAll(rows)
	return b.Bytes(), err
}

// csvTable is a file's header.
type csvTable struct {
	separator rune
	spaced    bool // a space follows each separator
	columns   map[string]int
	width     int
}

var columnNames = map[string]string{"id": "key", "text": "translation", "message": "translation", "target": "translation"}

// NamesKeyColumn reports whether a spreadsheet's cell is the heading of its keys.
func NamesKeyColumn(cell string) bool { return columnName(cell) == "key" }

func columnName(heading string) string {
	heading = strings.ToLower(strings.TrimSpace(heading))
	return cmp.Or(columnNames[heading], heading)
}

func readCSV(f *file) ([]*part, error) {
	text, err := decode(f.data, "")
	if e, ok := errors.AsType[*FileError](err); ok {
		return nil, errorAt(e.Line, `the file is not in UTF-8, and nothing says which code page it is in: send the .xlsx file, or save it as "CSV UTF-8"`)
	} else if err != nil {
		return nil, err
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.Contains(strings.TrimSpace(first), "\r") {
		text = lineFeeds.Replace(text) // as older spreadsheets on the Mac save it
	}
	line := 0
	for header := range strings.Lines(text) {
		if line++; line > headerSearch {
			break
		}
		text = text[len(header):]
		for _, separator := range ",;\t|" {
			if t, err := readHeader(header, separator, f.locale); err != nil {
				return nil, &FileError{Line: line, Err: err}
			} else if t != nil {
				return t.read(text, line)
			}
		}
	}
	return nil, errors.New(`no header row has the columns "key" and "translation"`)
}

func (t *csvTable) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.TrimLeadingSpace, r.FieldsPerRecord = t.separator, t.spaced, -1
	return r
}

// readHeader returns nil if the line is not a header.
func readHeader(line string, separator rune, locale string) (*csvTable, error) {
	t := &csvTable{separator: separator, columns: map[string]int{}}
	t.spaced = separator != '\t' && strings.Contains(line, string(separator)+" ")
	names, _ := t.reader(line).Read()
	t.width = len(names)
	var twice string
	for i, name := range names {
		if name = columnName(name); locale != "" && canonical(name) == locale {
			name = "translation"
		}
		if _, taken := t.columns[name]; taken && slices.Contains([]string{"key", "context", "translation"}, name) {
			twice = name
		}
		t.columns[name] = i
	}
	_, hasKey := t.columns["key"]
	if _, hasText := t.columns["translation"]; !hasKey || !hasText {
		return nil, nil
	}
	if twice != "" {
		return nil, errors.New("two columns could be the " + twice + ": remove or rename one")
	}
	return t, nil
}

func (t *csvTable) cell(row []string, column string) string {
	if i, ok := t.columns[column]; ok && i < len(row) {
		return unguard(row[i])
	}
	return ""
}

// read reads the rows of text, which starts after the given line. It numbers them as a spreadsheet does.
func (t *csvTable) read(text string, after int) ([]*part, error) {
	p := &part{format: ICU}
	for r := t.reader(text); ; {
		row, err := r.Read()
		if errors.Is(err, io.EOF) {
			return []*part{p}, nil
		} else if e, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, errorAt(after+e.StartLine, "invalid CSV: %w", e.Err)
		} else if err != nil {
			return nil, err
		}
		line, _ := r.FieldPos(0)
		if err := t.add(p, row, after+line); err != nil {
			return nil, &FileError{Line: after + line, Err: err}
		}
		for _, cell := range row {
			after -= strings.Count(cell, "\n")
		}
	}
}

func (t *csvTable) add(p *part, row []string, line int) error {
	r := record{context: t.cell(row, "context"), key: t.cell(row, "key"), text: t.cell(row, "translation"), line: line}
	named := strings.TrimSpace(t.cell(row, "locale"))
	locale := cmp.Or(canonical(named), named, p.locale)
	switch {
	case len(row) > t.width && strings.TrimSpace(strings.Join(row[t.width:], "")) != "":
		return errors.New("the row has more cells than the header: put a text that contains the separator in quotes")
	case r.text == "" && r.key == "":
		return nil
	case r.key == "":
		return errors.New("the row has a translation but no key")
	case r.text != "" && p.locale != "" && locale != p.locale:
		return errors.New("the file mixes the locales " + p.locale + " and " + locale)
	}
	p.setRevision(t.cell(row, "revision"))
	p.setBaseline(r.context, r.key, t.cell(row, "baseline"))
	r.more = &details{note: t.cell(row, "source")}
	p.locale, p.records = cmp.Or(p.locale, locale), append(p.records, r)
	return nil
}
