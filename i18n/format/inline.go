package format

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/message"
)

// inline writes XLIFF's inline elements as arguments and tags.
type inline struct {
	strings.Builder
	data  map[string]string // the unit's original data, by id
	open  map[string]string // the tags that were started, by id
	quote bool              // the text is ICU, where an apostrophe before an argument would quote it
}

func inlineText(content []*element, unit *element, icu bool) string {
	if len(content) == 1 && content[0].name == "" {
		return content[0].text
	}
	w := inline{data: map[string]string{}, open: map[string]string{}, quote: icu}
	for _, d := range unit.child("originalData").children {
		w.data[d.attribute("id")] = d.content()
	}
	w.write(content)
	return w.String()
}

var (
	// nativeArgument finds the name in {{name}}, {name}, ${name}, %{name}, %(name)s and %name%.
	nativeArgument = regexp.MustCompile(`^(?:[$%]?\{\{?\s*\.?([\pL\d_][\pL\d_.]*)\s*\}\}?|%\((\w+)\)[sd]|%(\w+)%)$`)
	nativePrintf   = regexp.MustCompile(`^%(\d\$)?[sd]$`)
	nativeTag      = regexp.MustCompile(`^<(/?)([A-Za-z][\w-]*)[^<>]*>$`)
	angularTag     = regexp.MustCompile(`^(START|CLOSE)_(?:TAG_)?(\w+?)(?:_\d+)?$`)
	notInName      = regexp.MustCompile(`[^\pL\d_]+`)
	angularNames   = map[string]string{"BOLD_TEXT": "b", "ITALIC_TEXT": "i", "EMPHASISED_TEXT": "em", "LINK": "a", "PARAGRAPH": "p", "UNDERLINED_TEXT": "u", "SMALL_TEXT": "small"}
	ctypeNames     = map[string]string{"bold": "b", "italic": "i", "underlined": "u", "link": "a", "xlf:b": "b", "xlf:i": "i", "xlf:u": "u"}
)

func (w *inline) write(content []*element) {
	for _, e := range content {
		if w.Len() > message.MaxLength {
			return // too long already, which the message's parser reports
		}
		switch id := cmp.Or(e.attribute("rid"), e.attribute("startRef"), e.attribute("id")); e.name {
		case "":
			w.WriteString(e.text)
		case "cp":
			w.character(e.attribute("hex"))
		case "x", "ph", "it":
			w.placeholder(e)
		case "g", "pc":
			name := w.tagName(e)
			w.WriteString("<" + name + ">")
			w.write(e.children)
			w.WriteString("</" + name + ">")
		case "bx", "bpt", "sc":
			w.open[id] = w.tagName(e)
			w.WriteString("<" + w.open[id] + ">")
		case "ex", "ept", "ec":
			w.WriteString("</" + cmp.Or(w.open[id], w.tagName(e)) + ">")
		default: // annotations such as <mrk>
			w.write(e.children)
		}
	}
}

func (w *inline) character(hex string) {
	if code, err := strconv.ParseUint(hex, 16, 21); err == nil {
		w.WriteRune(rune(code))
	}
}

// native returns the code that an inline element stands for, if the file tells it.
func (w *inline) native(e *element) string {
	var own string
	if e.name != "g" && e.name != "pc" {
		own = e.content()
	}
	ref := cmp.Or(e.attribute("dataRef"), e.attribute("dataRefStart"))
	if ref != "" {
		own = w.data[ref]
	}
	return strings.TrimSpace(cmp.Or(own, e.attribute("equiv-text"), e.attribute("disp"), e.attribute("dispStart"), e.attribute("equiv")))
}

func (w *inline) tagName(e *element) string {
	if m := nativeTag.FindStringSubmatch(w.native(e)); m != nil {
		return m[2]
	}
	return cmp.Or(ctypeNames[cmp.Or(e.attribute("ctype"), e.attribute("subType"))], cleanName(e.attribute("id")))
}

func cleanName(id string) string {
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(id, "_"), "_"), "0")
}

func (w *inline) placeholder(e *element) {
	native, id := w.native(e), e.attribute("id")
	name, tag := nativeArgument.FindStringSubmatch(native), angularTag.FindStringSubmatch(id)
	switch kind := cmp.Or(e.attribute("ctype"), e.attribute("subType")); {
	case kind == charType:
		w.character(e.attribute("equiv-text"))
	case nativeTag.MatchString(native), nativePrintf.MatchString(native) && !w.quote:
		w.WriteString(native)
	case tag != nil:
		w.WriteString(map[string]string{"START": "<", "CLOSE": "</"}[tag[1]] + cmp.Or(angularNames[tag[2]], strings.ToLower(tag[2])) + ">")
	case kind == "lb" || kind == "xlf:lb":
		w.WriteString("<br/>")
	case name != nil:
		w.argument(name[1] + name[2] + name[3])
	case e.attribute("equiv") != "":
		w.argument(cleanName(e.attribute("equiv")))
	default:
		w.argument(cleanName(id))
	}
}

func (w *inline) argument(name string) {
	if text := w.String(); w.quote && strings.HasSuffix(text, "'") && !strings.HasSuffix(text, "''") {
		w.WriteByte('\'')
	}
	w.WriteString("{" + name + "}")
}
