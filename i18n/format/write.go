package format

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"iter"
	"strings"
)

// writePO puts the key in msgid and the source text in a comment.
func writePO(doc Document) ([]byte, error) {
	var b bytes.Buffer
	header := fmt.Sprintf("Language: %s\nMIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n%s: %s\n%s: %s\n%s: %d\n",
		strings.ReplaceAll(doc.Locale, "-", "_"), syntaxField, ICU, sourceField, doc.SourceLocale, revisionField, doc.Revision)
	writePOField(&b, "msgid", "")
	writePOField(&b, "msgstr", header)
	for _, u := range doc.Units {
		b.WriteByte('\n')
		for line := range commentLines(u.Note) {
			if line = "#. " + line; strings.HasPrefix(line+" ", notePrefix) || strings.HasPrefix(line, baselinePrefix) {
				line = "#. " + line[len("#."):] // a second space tells it from those
			}
			b.WriteString(line + "\n")
		}
		for line := range commentLines(u.Source) {
			b.WriteString(notePrefix + line + "\n")
		}
		if baseline := u.Baseline.String(); baseline != "" {
			b.WriteString(baselinePrefix + baseline + "\n")
		}
		if u.Context != "" {
			writePOField(&b, "msgctxt", u.Context)
		}
		writePOField(&b, "msgid", u.Key)
		writePOField(&b, "msgstr", u.Text)
	}
	return b.Bytes(), nil
}

// commentLines splits text into lines that a comment can hold.
func commentLines(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range strings.Lines(strings.ToValidUTF8(text, "\ufffd")) {
			if !yield(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\r", " ")) {
				return
			}
		}
	}
}

var poEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\x00", `\000`)

func writePOField(b *bytes.Buffer, keyword, text string) {
	b.WriteString(keyword + " ")
	if text == "" || strings.Contains(strings.TrimSuffix(text, "\n"), "\n") {
		b.WriteString("\"\"\n")
	}
	for line := range strings.Lines(text) {
		b.WriteString(`"` + poEscapes.Replace(line) + "\"\n")
	}
}

// writeXLIFF writes version 1.2, which every translation tool reads.
func writeXLIFF(doc Document) ([]byte, error) {
	var b bytes.Buffer
	b.WriteString(xml.Header + `<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">` + "\n")
	fmt.Fprintf(&b, `  <file original="messages" datatype="%s" source-language="%s" target-language="%s" build-num="%d">`+"\n    <body>\n",
		icuDatatype, xmlText(cmp.Or(doc.SourceLocale, "en")), xmlText(doc.Locale), doc.Revision)
	for i, u := range doc.Units {
		if strings.ContainsFunc(u.Context+u.Key, outsideXML) {
			return nil, fmt.Errorf("the key %q has a control character, which XLIFF cannot hold", u.Key)
		}
		fmt.Fprintf(&b, `      <trans-unit id="%d" resname="%s" xml:space="preserve"`, i+1, xmlText(u.Key))
		if baseline := u.Baseline.String(); baseline != "" {
			fmt.Fprintf(&b, ` extradata="%s"`, baseline)
		}
		b.WriteString(">\n")
		fmt.Fprintf(&b, "        <source>%s</source>\n", xmlText(cmp.Or(u.Source, u.Key)))
		if u.Text != "" {
			fmt.Fprintf(&b, "        <target>%s</target>\n", xmlText(u.Text))
		}
		if u.Context != "" {
			fmt.Fprintf(&b, "        <context-group><context context-type=\"%s\">%s</context></context-group>\n", contextType, xmlText(u.Context))
		}
		if u.Note != "" {
			b.WriteString("        <note>")
			_ = xml.EscapeText(&b, []byte(u.Note)) // a buffer takes all
			b.WriteString("</note>\n")
		}
		b.WriteString("      </trans-unit>\n")
	}
	b.WriteString("    </body>\n  </file>\n</xliff>\n")
	return b.Bytes(), nil
}

func outsideXML(c rune) bool {
	return c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xfffe || c == 0xffff
}

// xmlText escapes text, with a placeholder element for each character that XML has no way to write.
func xmlText(text string) string {
	var b strings.Builder
	start := 0
	for i, c := range text {
		if outsideXML(c) {
			_ = xml.EscapeText(&b, []byte(text[start:i])) // writing to a builder cannot fail
			fmt.Fprintf(&b, `<x id="c%d" ctype="%s" equiv-text="%04X"/>`, i, charType, c)
			start = i + len(string(c))
		}
	}
	_ = xml.EscapeText(&b, []byte(text[start:]))
	return b.String()
}
