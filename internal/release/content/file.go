package content

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxFileSize is the size of the largest Markdown file, some ten times that of a long manual page.
const maxFileSize = 2 << 20

// A file is one Markdown file. It does not change, so sets share it for as long as its bytes are the same.
type file struct {
	name   string // within the site folder
	stored []byte

	frontMatter
	body     []byte
	bodyLine int // the number of the body's first line

	// Each of these parses the body on its first call.
	references func() []reference
	summary    func() string
}

// frontMatter is what a file says of itself.
type frontMatter struct {
	title, description, author string
	slug, view                 string
	date, updated              time.Time
	draft                      bool
	params                     map[string]any
}

// Problem is a fault in a file.
type Problem struct {
	File string // within the site folder
	Line int    // from 1; 0 for the whole file
	Text string
}

func (p *Problem) Error() string {
	if p.Line == 0 {
		return p.File + ": " + p.Text
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Text)
}

// readFile returns previous if the file's bytes are still those. scratch is room to read them in.
func readFile(fsys fs.FS, name string, previous *file, scratch *bytes.Buffer) (*file, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	scratch.Reset()
	if _, err := scratch.ReadFrom(io.LimitReader(opened, maxFileSize+1)); err != nil {
		return nil, err
	}
	if scratch.Len() > maxFileSize {
		return nil, &Problem{File: name, Text: fmt.Sprintf("larger than %d MiB", maxFileSize>>20)}
	}
	if previous != nil && bytes.Equal(previous.stored, scratch.Bytes()) {
		return previous, nil
	}
	return parseFile(name, bytes.Clone(scratch.Bytes()), scratch.Bytes()[:0])
}

// parseFile decodes stored in room, which it does not keep.
func parseFile(name string, stored, room []byte) (*file, error) {
	text, _, err := transform.Append(unicode.BOMOverride(transform.Nop), room, stored)
	if err != nil {
		return nil, &Problem{File: name, Text: err.Error()}
	}
	if !utf8.Valid(text) {
		_, valid, _ := transform.Bytes(encoding.UTF8Validator, text)
		return nil, &Problem{name, lineAt(text, valid), "not UTF-8"}
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	} else if bytes.Equal(text, stored) {
		text = stored // one copy in memory
	} else {
		text = bytes.Clone(text)
	}
	if line, fault := overfullLine(text); fault != "" {
		return nil, &Problem{name, line, fault}
	}
	f := &file{name: name, stored: stored}
	if f.frontMatter, f.body, err = cutFrontMatter(text); err != nil {
		problem, _ := errors.AsType[*Problem](err)
		problem.File = name
		return nil, problem
	}
	if f.title == "" {
		f.title, f.body = cutTitle(f.body)
	}
	f.bodyLine = lineAt(text, len(text)-len(f.body))
	f.references, f.summary = sync.OnceValue(f.findReferences), sync.OnceValue(f.findSummary)
	return f, nil
}

func (f *file) findSummary() string {
	if f.description != "" {
		return f.description
	}
	for node := parse(f.body).FirstChild(); node != nil; node = node.NextSibling() {
		if node.Kind() != ast.KindParagraph {
			continue
		}
		if words := plainText(node, f.body); words != "" {
			return words
		}
	}
	return ""
}

// maxPerLine bounds the links in a line and the depth of its quotes and lists. goldmark's time grows with the square of each.
const maxPerLine = 1000

func overfullLine(text []byte) (number int, fault string) {
	for line := range bytes.Lines(text) {
		if number++; len(line) <= maxPerLine {
			continue
		}
		markers := line[:len(line)-len(bytes.TrimLeft(line, ">-+*.)0123456789 \t"))]
		if bytes.Count(markers, []byte(">"))+len(bytes.Fields(markers)) > maxPerLine {
			return number, fmt.Sprintf("quotes and lists are nested more than %d deep", maxPerLine)
		}
		if bytes.Count(line, []byte("](")) > maxPerLine {
			return number, fmt.Sprintf("more than %d links in one line", maxPerLine)
		}
	}
	return 0, ""
}

func lineAt(text []byte, offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }

// cutTitle takes a first line such as "# Hello" off a body, since the view shows the title itself.
func cutTitle(body []byte) (title string, rest []byte) {
	line, rest, _ := bytes.Cut(bytes.TrimLeft(body, " \t\n"), []byte("\n"))
	if !bytes.HasPrefix(line, []byte("# ")) {
		return "", body
	}
	return plainText(parse(line), line), rest
}

// isMarkdown reports whether a file's name is that of a page.
func isMarkdown(name string) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(name)))
}

// pathOf turns the name of a file below its locale's folder, such as "/blog/index.md", into its page's path.
func pathOf(name string) (declared string, isIndex bool) {
	declared = strings.TrimSuffix(name, path.Ext(name))
	if base := strings.ToLower(path.Base(declared)); base == "index" || base == "_index" {
		return path.Dir(declared), true
	}
	return declared, false
}

// lastChange is when the page was updated or else published.
func (f *frontMatter) lastChange() time.Time { return cmp.Or(f.updated, f.date) }
