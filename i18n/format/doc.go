// Package format reads translation catalogs, and writes and reads the files that go to and from translators.
//
// [Load] reads a folder of ICU JSON or YAML, i18next, go-i18n, Rails, gettext, XLIFF or ARB files into messages.
// A file that does not parse is an error; a single broken message is a [Problem] and is left out, so that it falls back.
//
// [Export] and [Import] exchange one locale's messages, in ICU syntax, as JSON, PO, XLIFF or CSV.
package format
