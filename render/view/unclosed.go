package view

import (
	"fmt"
	"regexp"
	"strings"
)

// The template packages notice that something was left open only where the file ends.
// The code here finds where it was opened.

var (
	anyAction = regexp.MustCompile("(?s)\\{\\{-?\\s*(?:/\\*.*?\\*/|(\\w*)(?:\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`|[^\"`])*?)\\s*-?\\}\\}")
	anyTag    = regexp.MustCompile(`<[a-zA-Z]`)
	// soundTag is a tag in which a quote starts only a value, and a space follows each value.
	soundTag = regexp.MustCompile(`^<(?:[^"'<>]|=\s*(?:"[^"]*"|'[^']*')(?:\s|/))*(?:=\s*(?:"[^"]*"|'[^']*'))?>`)
	// contextDump is how html/template prints where in the HTML it is.
	contextDump = regexp.MustCompile(`\{state\w+ [^{}]*\}`)
)

func lineAt(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }

func indentAt(text string, at int) int {
	line := text[strings.LastIndexByte(text[:at], '\n')+1:]
	return len(line) - len(strings.TrimLeft(line, " \t"))
}

// unclosedAction returns the keyword and line of an action that has no {{end}}, if there is one. That is
// often not the one left over, since it takes the {{end}} of the action around it; indentation tells.
func unclosedAction(text string) (keyword string, line int) {
	type opener struct {
		keyword string
		at      int
		thief   *opener // an action inside this one that seems to have taken its end
	}
	var open []*opener
scan:
	for _, found := range anyAction.FindAllStringSubmatchIndex(text, -1) {
		switch at, word := found[0], text[max(found[2], 0):max(found[3], 0)]; {
		case word == "define" && len(open) > 0:
			break scan
		case word == "if", word == "range", word == "with", word == "block", word == "define":
			open = append(open, &opener{keyword: word, at: at})
		case word == "end" && len(open) == 1:
			open = nil
		case word == "end" && len(open) > 1:
			inner, outer := open[len(open)-1], open[len(open)-2]
			open = open[:len(open)-1]
			rest := strings.TrimSpace(text[found[1]:])
			endsDefine := outer.keyword == "define" && (rest == "" || strings.HasPrefix(strings.TrimLeft(rest, "{- "), "define "))
			if indent := indentAt(text, at); indent == indentAt(text, outer.at) && (indent < indentAt(text, inner.at) || endsDefine) && outer.thief == nil {
				outer.thief = inner
			}
		}
	}
	if len(open) == 0 {
		return "", 0
	}
	culprit := open[len(open)-1]
	for culprit.thief != nil {
		culprit = culprit.thief
	}
	return culprit.keyword, lineAt(text, culprit.at)
}

// An htmlPlace is a context of html/template in plain words, with the text that starts and ends it.
type htmlPlace struct{ words, start, end string }

func placeOf(dump string) htmlPlace {
	has := func(part string) bool { return strings.Contains(dump, part) }
	switch {
	case has("stateText "):
		return htmlPlace{words: "text"}
	case has("stateHTMLCmt"):
		return htmlPlace{"a comment", "<!--", "-->"}
	case has("Quote "):
		return htmlPlace{words: "an attribute's quotes"}
	case !has("delimNone") || has("stateTag") || has("Name ") || has("stateBeforeValue"):
		return htmlPlace{words: "a tag"}
	}
	for _, element := range []string{"Script", "Style", "Textarea", "Title"} {
		if name := strings.ToLower(element); has("element" + element) {
			words := "a <" + name + ">"
			if has("Str ") || has("TmplLit") {
				words = "a string in " + words
			}
			return htmlPlace{words, "<" + name, "</" + name}
		}
	}
	return htmlPlace{words: "a tag"}
}

// inPlainWords rewrites the contexts in an error of html/template.
func inPlainWords(description string) string {
	return contextDump.ReplaceAllStringFunc(description, func(dump string) string { return "in " + placeOf(dump).words })
}

// problem says what is wrong with a view that ends here.
func (p htmlPlace) problem() string {
	if p.end == "" {
		return fmt.Sprintf("%s must be closed, but the view ends first", p.words)
	}
	return fmt.Sprintf("%s starts here and is never closed with %s>", p.words, strings.TrimSuffix(p.end, ">"))
}

// opening returns where in a view's text the place starts without ending, or -1.
func (p htmlPlace) opening(text string) int {
	text = anyAction.ReplaceAllStringFunc(text, func(action string) string { return strings.Repeat(" ", len(action)) })
	if p.start != "" {
		var from int
		for _, end := range regexp.MustCompile("(?i)"+p.end).FindAllStringIndex(text, -1) {
			from = end[1]
		}
		if found := regexp.MustCompile("(?i)" + p.start).FindStringIndex(text[from:]); found != nil {
			return from + found[0]
		}
		return -1
	}
	for from := 0; ; {
		found := anyTag.FindStringIndex(text[from:])
		if found == nil {
			return -1
		}
		from += found[0]
		tag := soundTag.FindString(text[from:])
		if tag == "" {
			return from
		}
		from += len(tag)
	}
}
