package view

import (
	"errors"
	"fmt"
	"html/template"
	"regexp"
	"strconv"
	"strings"
	"text/template/parse"
)

// An Error is a fault in a view, found by [Load] or [View.Render].
type Error struct {
	File string // within Config.Files
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// errorAt places err at a node that the parser made.
func errorAt(node parse.Node, err error) *Error {
	file, line := position(node)
	return &Error{file, line, err}
}

func position(node parse.Node) (file string, line int) {
	text, _ := new(parse.Tree).ErrorContext(node)
	text = text[:strings.LastIndexByte(text, ':')] // of "file:line:column"
	colon := strings.LastIndexByte(text, ':')
	line, _ = strconv.Atoi(text[colon+1:])
	return text[:colon], line
}

var location = regexp.MustCompile(`^(.+?):(\d+)(?::\d+)?(?:: |$)`)

// cutLocation parts "file:line: rest", the only form in which text/template's errors give positions.
func cutLocation(text string) (file string, line int, rest string) {
	found := location.FindStringSubmatch(text)
	if found == nil {
		return "", 0, text
	}
	line, _ = strconv.Atoi(found[2])
	return found[1], line, text[len(found[0]):]
}

// A reworded error has new text and its old causes.
type reworded struct {
	text  string
	cause error
}

func (r reworded) Error() string { return r.text }

func (r reworded) Unwrap() error { return r.cause }

// templateError turns an error of text/template into an Error, in fallback if it names no file.
func templateError(err error, fallback string) *Error {
	file, line, rest := cutLocation(strings.TrimPrefix(err.Error(), "template: "))
	if file == "" {
		file, line = fallback, 1
	}
	return &Error{file, line, reworded{strings.ReplaceAll(rest, isolating, ""), err}}
}

// parseError is templateError for a file that does not parse.
func parseError(err error, f *file) *Error {
	if text := err.Error(); strings.HasSuffix(text, "unexpected EOF") || strings.Contains(text, "unexpected <define>") {
		if keyword, line := unclosedAction(f.text); keyword != "" {
			return &Error{f.path, line, reworded{fmt.Sprintf("this {{%s}} has no {{end}}", keyword), err}}
		}
	}
	return templateError(err, f.path)
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// escapeError places an error of html/template's analysis. files starts with the view's own.
func escapeError(err *template.Error, files []*file) *Error {
	cause := reworded{inPlainWords(err.Description), err}
	if err.ErrorCode == template.ErrEndContext {
		place := placeOf(contextDump.FindString(err.Description))
		cause.text = place.problem()
		for _, f := range files {
			if at := place.opening(f.text); at >= 0 {
				return &Error{f.path, lineAt(f.text, at), cause}
			}
		}
	}
	if err.Node != nil {
		return errorAt(err.Node, cause)
	}
	// Errors in text have no position, but quote the text.
	if quotes := quoted.FindAllString(err.Description, -1); len(quotes) > 0 {
		snippet, _ := strconv.Unquote(quotes[len(quotes)-1])
		for _, f := range files {
			if before, _, found := strings.Cut(f.text, snippet); found {
				return &Error{f.path, 1 + strings.Count(before, "\n"), cause}
			}
		}
	}
	return &Error{files[0].path, 1 + strings.Count(strings.TrimSpace(files[0].text), "\n"), cause}
}

// joinDistinct joins errors, once each: a fault in a layout shows in every view that uses it.
func joinDistinct(errs []error) error {
	seen := map[string]bool{}
	var distinct []error
	for _, err := range errs {
		if text := err.Error(); !seen[text] {
			seen[text] = true
			distinct = append(distinct, err)
		}
	}
	return errors.Join(distinct...)
}
