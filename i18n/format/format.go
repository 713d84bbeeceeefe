package format

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/weir/weir/i18n/message"
)

// Format names the library that a site's catalogs were written for. It settles how JSON and YAML files are read;
// every other file's extension says enough. If it is empty, JSON is ICU unless its shape says otherwise, and YAML is told by its content.
type Format string

// The formats.
const (
	ICU     Format = "icu"
	I18next Format = "i18next"
	GoI18n  Format = "go-i18n"
	Rails   Format = "rails"
	Gettext Format = "gettext"
	XLIFF   Format = "xliff"
	ARB     Format = "arb"
)

func (f Format) check() error {
	switch f {
	case "", ICU, I18next, GoI18n, Rails, Gettext, XLIFF, ARB:
		return nil
	}
	return fmt.Errorf("unknown format %q: use icu, i18next, go-i18n, rails, gettext, xliff or arb", f)
}

// dialect returns the format if it is one that JSON and YAML files can be in, and "" otherwise.
func (f Format) dialect() Format {
	if f == Gettext {
		return ""
	}
	return f
}

// MaxFileSize is the size in bytes of the largest file that is read.
const MaxFileSize = 32 << 20

const (
	maxDepth      = 32      // of objects, tables or elements
	maxPrefix     = 1 << 10 // bytes in the joined keys above a nested message
	maxAliasBytes = 8 << 20 // added to a YAML file by its aliases, or to a folder by nested keys
)

var (
	errLarge    = fmt.Errorf("the file is larger than %d MiB", MaxFileSize>>20)
	errBorrowed = fmt.Errorf("messages that refer to other keys expand to more than %d MiB", maxAliasBytes>>20)
	errEmpty    = errors.New("the file is empty")
	errDeep     = fmt.Errorf("the file is nested more than %d deep", maxDepth)
)

// Entry is one message of a catalog.
type Entry struct {
	Context, Key string
	Message      *message.Message
	Note         string // for translators, if the file has one
	File         string
	Line         int // 0 if the file has no lines
}

// Problem is a message or a file that was left out.
type Problem struct {
	Locale, Context, Key string
	Text                 string // the broken message as written
	File                 string
	Line                 int
	Err                  error
	// Warning is true if nothing is broken: a key is defined twice, a file seems to be in another format,
	// or one that has no messages is not named for a locale.
	Warning bool
}

func (p Problem) Error() string {
	if p.Key == "" {
		return fmt.Sprintf("%s: %v", place(p.File, p.Line), p.Err)
	}
	return fmt.Sprintf("%s: %s: %v", place(p.File, p.Line), p.Key, p.Err)
}

// Unwrap returns the cause.
func (p Problem) Unwrap() error { return p.Err }

// FileError tells why a file cannot be read.
type FileError struct {
	File string // empty for an import
	Line int    // 0 if the cause has no place
	Err  error
}

func (e *FileError) Error() string {
	if e.File == "" && e.Line == 0 {
		return e.Err.Error()
	}
	return place(e.File, e.Line) + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }

func place(file string, line int) string {
	switch {
	case line == 0:
		return file
	case file == "":
		return "line " + strconv.Itoa(line)
	}
	return file + ":" + strconv.Itoa(line)
}

func errorAt(line int, format string, args ...any) error {
	return &FileError{Line: line, Err: fmt.Errorf(format, args...)}
}

// inFile returns err as a FileError of the named file.
func inFile(name string, err error) error {
	if e, ok := errors.AsType[*FileError](err); ok {
		return &FileError{File: name, Line: e.Line, Err: e.Err}
	}
	return &FileError{File: name, Err: err}
}
