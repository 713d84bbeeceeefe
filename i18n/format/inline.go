package format

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/message"
)

// inline writes XLIFF's inline elements as arguments and tags.
type inline struct {
	strings.Builder
	data map[string]string // the unit's original data, by id
	open map[string]string // the tags that were started, by id
	// originals has the source's placeholders by id, which name those of the target.
	originals map[string]*element
	natives   map[string]bool // their code
	quote     bool            // the text is ICU, where an apostrophe before an argument would quote it
}

func inlineText(content []*element, unit *element, icu bool) string {
	if len(content) == 1 && content[0].name == "" {
		return content[0].text
	}
	w := newInline(unit)
	w.quote = icu
	w.write(content)
	return w.String()
}

func newInline(unit *element) *inline {
	w := &inline{data: map[string]string{}, open: map[string]string{}, originals: map[string]*element{}, natives: map[string]bool{}}
	for _, d := range unit.child("originalData").children {
		w.data[d.attribute("id")] = d.content()
	}
	source, _, _ := segments(unit)
	w.collect(source)
	return w
}

func (w *inline) collect(content []*element) {
	for _, e := range content {
		if id := pairing(e); id != "" && w.originals[id] == nil && w.isArgument(e) {
			w.originals[id], w.natives[w.native(e)] = e, true
		}
		w.collect(e.children)
	}
}

func (w *inline) isArgument(e *element) bool {
	native := w.native(e)
	return (e.name == "x" || e.name == "ph") && !nativeTag.MatchString(native) && !nativePrintf.MatchString(native) &&
		!angularTag.MatchString(pairing(e)) && !slices.Contains([]string{charType, "lb", "xlf:lb"}, kindOf(e))
}

// pairing returns what a placeholder has in common with its twin in the source. Angular numbers the ids of XLIFF 2 by place.
func pairing(e *element) string { return cmp.Or(e.attribute("equiv"), e.attribute("id")) }

func kindOf(e *element) string { return cmp.Or(e.attribute("ctype"), e.attribute("subType")) }

// argumentNames returns the arguments of a unit's source by their ids, or nil. It leaves out ids that are running
// numbers, which mean nothing in another file.
func argumentNames(source []*element, unit *element) (names map[string]string) {
	if len(source) == 1 && source[0].name == "" {
		return nil
	}
	w := newInline(unit)
	for id, e := range w.originals {
		if !serial.MatchString(id) {
			put(&names, id, w.argumentName(e))
		}
	}
	return names
}

// renameArguments gives a translation's arguments the names that the default locale's file has for the same ids.
func renameArguments(text string, own, source map[string]string) string {
	var pairs []string
	for _, id := range slices.Sorted(maps.Keys(own)) {
		if source[id] != "" && source[id] != own[id] {
			pairs = append(pairs, "{"+own[id]+"}", "{"+source[id]+"}")
		}
	}
	if pairs == nil {
		return text
	}
	return strings.NewReplacer(pairs...).Replace(text)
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
	return cmp.Or(ctypeNames[kindOf(e)], cleanName(e.attribute("id")))
}

func cleanName(id string) string {
	return cmp.Or(strings.Trim(notInName.ReplaceAllString(id, "_"), "_"), "0")
}

func (w *inline) placeholder(e *element) {
	if original := w.original(e); original != nil {
		w.argument(w.argumentName(original))
		return
	}
	native, tag := w.native(e), angularTag.FindStringSubmatch(pairing(e))
	switch element := nativeTag.FindStringSubmatch(native); {
	case kindOf(e) == charType:
		w.character(e.attribute("equiv-text"))
	case element != nil && (element[1] == "/" || strings.Contains(native, "{")):
		// A closing tag may have space in it, and the braces in an attribute are the template's.
		w.WriteString("<" + element[1] + element[2] + native[len(strings.TrimRight(native, "/>")):])
	case element != nil, nativePrintf.MatchString(native) && !w.quote:
		w.WriteString(native)
	case tag != nil:
		w.WriteString(map[string]string{"START": "<", "CLOSE": "</"}[tag[1]] + cmp.Or(angularNames[tag[2]], strings.ToLower(tag[2])) + ">")
	case kindOf(e) == "lb" || kindOf(e) == "xlf:lb":
		w.WriteString("<br/>")
	default:
		w.argument(w.argumentName(e))
	}
}

// original returns the source's argument that a placeholder stands for, if any. Its id tells, except that some tools
// renumber the ids of a target: where the id is a number, the placeholder's own code goes first.
func (w *inline) original(e *element) *element {
	if native := w.native(e); native != "" && serial.MatchString(pairing(e)) {
		if w.natives[native] || !w.isArgument(e) {
			return nil
		}
	}
	return w.originals[pairing(e)]
}

func (w *inline) argumentName(e *element) string {
	if name := nativeArgument.FindStringSubmatch(w.native(e)); name != nil {
		return name[1] + name[2] + name[3]
	}
	return cleanName(pairing(e))
}

func (w *inline) argument(name string) {
	if text := w.String(); w.quote && strings.HasSuffix(text, "'") && !strings.HasSuffix(text, "''") {
		w.WriteByte('\'')
	}
	w.WriteString("{" + name + "}")
}
