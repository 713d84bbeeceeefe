package format_test

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/testenv"
)

var allCodecs = []format.Codec{format.JSON, format.PO, format.XLF, format.CSV}

func export(t rapid.TB, codec format.Codec, doc format.Document) string {
	var b strings.Builder
	if err := format.Export(&b, codec, doc); err != nil {
		t.Fatalf("%s: %v", codec, err)
	}
	return b.String()
}

func translations(units []format.Unit) (list [][3]string) {
	for _, u := range units {
		if u.Text != "" {
			list = append(list, [3]string{u.Context, u.Key, u.Text})
		}
	}
	return list
}

func checkRoundTrip(t rapid.TB, codec format.Codec, doc format.Document) {
	file := export(t, codec, doc)
	back, err := format.Import(strings.NewReader(file), codec, format.ImportOptions{Locale: doc.Locale, Format: doc.Format})
	if err != nil {
		t.Fatalf("%s: %v in %.2000q", codec, err, file)
	}
	if got, want := translations(back.Units), translations(doc.Units); !slices.Equal(got, want) {
		t.Fatalf("%s gave %.2000s, want %.2000s", codec, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
	}
}

var awkward = []string{
	"a", "é", "字", " ", "\n", "\r\n", "\r", "\t", "'", `"`, `\`, ",", ";", "=", "-", "@", "@@syntax", "1", "#", "|", "&amp;", "]]>", "_one", "_other", ".", "\ufeff",
	"{", "}", "<b>", "</b>", "{x}", "{{x}}", "{{.X}}", "%{x}", "%x%", "%s", "%(x).1f", "{{if .X}}y{{end}}", "{n, plural, one {#} other {'#'}}",
}

func pieces(extra ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(slices.Concat(awkward, extra)), 0, 6), func(s []string) string { return strings.Join(s, "") })
}

// anyMessage draws the ICU text of a plain or plural message of any syntax, or "" if the draw does not parse.
func anyMessage(t *rapid.T) string {
	syntaxes := []message.Syntax{message.ICU, message.I18next, message.GoI18n, message.Rails, message.Gettext, message.XLIFF, message.ARB}
	p, _ := message.NewParser(rapid.SampledFrom(syntaxes).Draw(t, "syntax"), "pl")
	text := pieces("\x00", "\x04", "\x1b")
	src := message.Source{Text: text.Draw(t, "text")}
	if expression := rapid.SampledFrom([]string{"", "", "n != 1", "n % 2"}).Draw(t, "rule"); expression != "" {
		src.Rule, _ = message.ParseRule(expression)
		src.Forms = []message.Form{{Text: text.Draw(t, "one")}, {Text: text.Draw(t, "other")}}
	}
	m, err := p.Build(src)
	if err != nil {
		return ""
	}
	if _, err := message.Parse(message.ICU, m.ICU(), "pl"); err != nil {
		t.Fatalf("%q: %v", m.ICU(), err)
	}
	return m.ICU()
}

func TestExportThenImportChangesNothing(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // the same draws on every run, unless the flag asks for others
	}
	rapid.Check(t, func(t *rapid.T) {
		doc := format.Document{Locale: "pl", SourceLocale: "en", Format: rapid.SampledFrom([]format.Format{"", format.I18next, format.GoI18n, format.Rails}).Draw(t, "format")}
		for _, key := range rapid.SliceOfNDistinct(pieces().Filter(func(s string) bool { return s != "" }), 0, 6, rapid.ID).Draw(t, "keys") {
			doc.Units = append(doc.Units, format.Unit{Context: pieces().Draw(t, "context"), Key: key, Source: anyMessage(t), Text: anyMessage(t)})
		}
		for _, codec := range allCodecs {
			checkRoundTrip(t, codec, doc)
		}
	})
}

func TestRealCatalogsSurviveExchange(t *testing.T) {
	for _, corpus := range corpora {
		doc := format.Document{Locale: "pl", Format: corpus.format}
		for _, e := range loadCorpus(t, corpus.set, corpus.format).Locales["pl"] {
			doc.Units = append(doc.Units, format.Unit{Context: e.Context, Key: e.Key, Text: e.Message.ICU()})
		}
		for _, codec := range allCodecs {
			checkRoundTrip(t, codec, doc)
		}
	}
}

var sample = format.Document{Locale: "pt-BR", SourceLocale: "en", Format: format.I18next, Revision: 7, Units: []format.Unit{
	{Key: "hi", Source: "Hi\n{name}", Text: "Olá\n{name}", Baseline: format.Baseline{Text: 1, Source: 1 << 63}},
	{Context: "month", Key: "May", Source: "May", Text: "maio"},
	{Key: "later", Source: "Later"},
}}

func TestExportedFilesLoadAsCatalogs(t *testing.T) {
	for _, codec := range []format.Codec{format.JSON, format.PO, format.XLF} {
		expect(t, format.I18next, files{"pt-BR" + codec.Extension(): export(t, codec, sample)}, "pt-BR hi = Olá\n{name}", "pt-BR month|May = maio")
	}
}

func TestExportedFilesNameTheirLocaleSourceAndRevision(t *testing.T) {
	for _, codec := range []format.Codec{format.PO, format.XLF, format.CSV} {
		file := export(t, codec, sample)
		doc, err := format.Import(strings.NewReader(file), codec, format.ImportOptions{})
		if err != nil || doc.Locale != "pt-BR" || doc.Revision != 7 || doc.Units[0].Source != "Hi\n{name}" || doc.Units[0].Baseline != sample.Units[0].Baseline {
			t.Errorf("%s: %+v, %v", codec, doc, err)
		}
		if _, err := format.Import(strings.NewReader(file), codec, format.ImportOptions{Locale: "de"}); err == nil {
			t.Errorf("%s: a Portuguese file was taken for German", codec)
		}
	}
}

func TestGettextAcceptsExportedPO(t *testing.T) {
	cmd := exec.Command(testenv.Program(t, "msgfmt"), "-o", "-", "-")
	cmd.Stdin = strings.NewReader(export(t, format.PO, sample))
	compiled, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "", files{"pt_BR.mo": string(compiled)}, "pt-BR hi = Olá\n{name}", "pt-BR month|May = maio")
}

func TestCSVCellsStayText(t *testing.T) {
	for _, text := range []string{"=1+1", "+x", "-x", "@SUM(A1)", " =x", "\tx", "'x", "007", "1/2", "50%", "1e5", "9:30 AM", "TRUE", "March 8", "#N/A"} {
		var b bytes.Buffer
		if err := format.Export(&b, format.CSV, format.Document{Locale: "de", Units: []format.Unit{{Context: text, Key: text, Source: text, Text: text}}}); err != nil {
			t.Fatal(err)
		}
		rows, err := csv.NewReader(&b).ReadAll()
		if err != nil || !slices.Equal(rows[1][:4], slices.Repeat([]string{"'" + text}, 4)) {
			t.Errorf("%q: %q, %v", text, rows, err)
		}
	}
}

func TestImport(t *testing.T) {
	for _, c := range []struct {
		codec      format.Codec
		file, want string
	}{
		{format.CSV, "Texts \"v2\"\r\n\r\n Key ;Note;PL\r\n;;\r\na;x;\"1;2 {n}\"\r\nb;;\r\n", `[["" "a" "1;2 {n}"]]`},
		{format.CSV, "translation\tkey\n'tis so\ta\n", `[["" "a" "'tis so"]]`},
		{format.CSV, "key,translation\na,x\na,y\n", "line 3: the key \"a\" is also on line 2"},
		{format.CSV, "key,translation\na,one, two\n", "line 2: the row has more cells"},
		{format.CSV, "key,translation\na,\"one\nb,two\n", "invalid CSV"},
		{format.CSV, "key,text,pl\na,x,y\n", "two columns"},
		{format.CSV, "key, context, translation\ra, , \"x, y\"\r", `[["" "a" "x, y"]]`},
		{format.PO, "", "empty"},
		{format.CSV, "a,b\n", "no header row"},
		{format.PO, polishPO, "few {{count} pliki}"},
		{format.JSON, `{"a": "{{name}}"}`, "`format`"},
	} {
		doc, err := format.Import(strings.NewReader(c.file), c.codec, format.ImportOptions{Locale: "pl"})
		if got := fmt.Sprintf("%q %v", translations(doc.Units), err); !strings.Contains(got, c.want) {
			t.Errorf("%q: %s, want %s", c.file, got, c.want)
		}
	}
	doc, err := format.Import(strings.NewReader("{\n\"a\": \"Hi {name\"}"), format.JSON, format.ImportOptions{Locale: "en"})
	if err != nil || doc.Units[0].Err == nil || doc.Units[0].Line != 2 {
		t.Errorf("a broken message must come back with its line and cause: %+v, %v", doc, err)
	}
}

func TestJSONLikeAnotherFile(t *testing.T) {
	units := []format.Unit{{Key: "a.n", Text: "N"}, {Key: "a.b", Text: "B"}}
	for _, c := range []struct {
		format     format.Format
		like, want string
	}{
		{"", `{"a.b": "x", "gone": "x"}`, `{"a.b":"B","a.n":"N"}`},
		{"", `{"pl": {"a": {"b": "x"}, "gone": {"c": "x"}}}`, `{"pl":{"a":{"b":"B","n":"N"}}}`},
		{"", `{"a": `, `{"a.n":"N","a.b":"B"}`},
		{format.I18next, `{"a": {"n_one": "x", "n_other": "y", "b": "x"}}`, `{"@@syntax":"icu","a":{"n":"N","b":"B"}}`},
		{format.GoI18n, `{"a.n": {"one": "x", "other": "y"}}`, `{"@@syntax":"icu","a.n":"N","a.b":"B"}`},
	} {
		doc := format.Document{Locale: "pl", Format: c.format, Units: units, Like: []byte(c.like)}
		if got := strings.Join(strings.Fields(export(t, format.JSON, doc)), ""); got != c.want {
			t.Errorf("like %s: %s, want %s", c.like, got, c.want)
		}
	}
}
