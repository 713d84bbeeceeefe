// Package format reads translation catalogs, and writes and reads the files that go to and from translators.
//
// [Load] reads a folder of ICU JSON or YAML, i18next, go-i18n, Rails, gettext, XLIFF or ARB files into messages.
// A file that does not parse is an error; a single broken message is a [Problem] and is left out, so that it falls back.
//
// [Export] and [Import] exchange one locale's messages, in ICU syntax, as JSON, PO, XLIFF or CSV.
//
// # How a folder is read
//
// Three things are decided about a file, each in one place. Its path gives its locale and namespace (naming.go).
// Its extension, its shape and the format setting give its syntax (dialect.go). The default locale's files give the
// names under which its keys are listed (namespace.go).
//
// A reader turns a file into parts, one for each locale, whose records are texts that are not yet parsed. Each part
// becomes a section at once, so that only a few files are in memory at a time: its messages are parsed, and its keys
// are numbers in a table that all locales share. Records that need others, such as those with i18next's $t, stay
// pending until the sections of each locale are assembled into a catalog. A later reading of the folder shares the
// sections of unchanged files and the catalogs of unchanged locales.
package format
