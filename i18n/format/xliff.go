package format

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// icuDomain in a file's name is how Symfony says that its messages are ICU.
	icuDomain = "+intl-icu"
	// icuDatatype, contextType and charType are how an exported file marks its syntax, contexts and control characters.
	icuDatatype = "x-icu"
	contextType = "x-context"
	charType    = "x-char"
)

// readXLIFF reads versions 1.2 and 2.x.
func readXLIFF(f *file) ([]*part, error) {
	document, err := parseXML(f.data)
	if err != nil {
		return nil, err
	}
	root := document.child("xliff")
	if root.name == "" {
		return nil, errors.New("the file has no <xliff> element")
	}
	var parts []*part
	shared := sharedSources(root)
	for _, e := range root.children {
		if e.name != "file" {
			continue
		}
		p := &part{format: XLIFF, sourceLocale: canonical(cmp.Or(e.attribute("source-language"), root.attribute("srcLang")))}
		p.locale = cmp.Or(canonical(cmp.Or(e.attribute("target-language"), root.attribute("trgLang"))), f.locale, p.sourceLocale)
		exported := e.attribute("datatype") == icuDatatype
		if exported || strings.Contains(f.name, icuDomain) {
			p.format = ICU
		}
		if exported {
			p.setRevision(e.attribute("build-num"))
		}
		untranslated := !exported && baseLanguage(cmp.Or(f.locale, p.locale)) == baseLanguage(p.sourceLocale)
		eachUnit(e, xliffFile{p, untranslated, exported, shared}.unit)
		parts = append(parts, p)
	}
	return parts, nil
}

type xliffFile struct {
	*part
	inSourceLanguage bool // so that a unit's source stands in for its target
	exported         bool
	shared           map[*element]bool // the units that only their id tells from another
}

func eachUnit(parent *element, visit func(*element)) {
	for _, e := range parent.children {
		switch e.name {
		case "file", "body", "group":
			eachUnit(e, visit)
		case "trans-unit", "unit":
			visit(e)
		}
	}
}

// sharedSources finds the units that would be listed by a source text which another unit has too.
func sharedSources(root *element) map[*element]bool {
	ids, bySource := map[string]int{}, map[string][]*element{}
	eachUnit(root, func(e *element) {
		if id := e.attribute("id"); unitName(e) == "" && id != "" {
			source, _, _ := segments(e)
			text := inlineText(source, e, false)
			ids[id], bySource[text] = ids[id]+1, append(bySource[text], e)
		}
	})
	shared := map[*element]bool{}
	for _, units := range bySource {
		for _, e := range units {
			if len(units) > 1 && ids[e.attribute("id")] == 1 {
				shared[e] = true
			}
		}
	}
	return shared
}

func unitName(e *element) string { return cmp.Or(e.attribute("resname"), e.attribute("name")) }

// unitNotes leaves out the notes that only programs read, such as where in the code a text is used.
func unitNotes(unit *element) string {
	var notes []string
	for _, e := range slices.Concat(unit.children, unit.child("notes").children) {
		if e.name == "note" && !slices.Contains([]string{"location", "file-source", "state", "approved"}, e.attribute("category")) {
			notes = append(notes, strings.TrimSpace(e.content()))
		}
	}
	return strings.Join(notes, "\n")
}

func (x xliffFile) unit(e *element) {
	source, target, state := segments(e)
	original := inlineText(source, e, false)
	text := inlineText(target, e, x.format == ICU)
	var withheld Withheld
	switch waiting := state == "new" || state == "needs-translation" || state == "initial"; {
	case x.inSourceLanguage && text == "":
		text = inlineText(source, e, x.format == ICU)
	case !x.inSourceLanguage && waiting && text != "" && (text == original || text == inlineText(source, e, x.format == ICU)):
		text, withheld = "", Untranslated
	}
	if !x.exported && e.attribute("space") != "preserve" {
		text = layoutSpace.ReplaceAllString(text, "")
	}
	r := record{text: text, line: e.line, more: &details{note: original, withheld: withheld, comment: unitNotes(e)}}
	if r.key, r.more.otherKey = x.keys(e, original); !x.exported {
		r.more.arguments = argumentNames(source, e)
	}
	if context := e.child("context-group").child("context"); context.attribute("context-type") == contextType {
		r.context = context.content()
	}
	if r.key != "" && text != "" {
		x.records = append(x.records, r)
	} else if r.key != "" {
		x.blank = append(x.blank, r)
	}
	x.setBaseline(r.context, r.key, e.attribute("extradata"))
}

var (
	// layoutSpace matches the line breaks and indentation that a formatter puts around a text.
	layoutSpace = regexp.MustCompile(`^\s*\n\s*|\s*\n\s*$`)
	keyLike     = regexp.MustCompile(`^\w+([._-]\w+)+$`)
	serial      = regexp.MustCompile(`^\d{0,6}$`)
)

// keys prefers the unit's name. Without one, Symfony looks a unit up by its source and other tools by its id, so both work.
func (x xliffFile) keys(e *element, source string) (key, other string) {
	if name := unitName(e); name != "" {
		return name, ""
	}
	id := e.attribute("id")
	if source != "" && !x.shared[e] && (serial.MatchString(id) || keyLike.MatchString(source)) {
		return source, id
	}
	return id, source
}

// segments returns the inline content of a unit's source and target. The target is empty if any segment lacks one.
func segments(unit *element) (source, target []*element, state string) {
	if unit.name == "trans-unit" {
		return unit.child("source").children, unit.child("target").children, unit.child("target").attribute("state")
	}
	type piece struct {
		order   int
		content []*element
	}
	var pieces []piece
	complete := true
	for _, s := range unit.children {
		if s.name != "segment" && s.name != "ignorable" {
			continue
		}
		from, to := s.child("source"), s.child("target")
		if to.name == "" && s.name == "ignorable" {
			to = from
		}
		order, _ := strconv.Atoi(to.attribute("order"))
		pieces = append(pieces, piece{cmp.Or(order, len(pieces)+1), to.children})
		source, state, complete = append(source, from.children...), cmp.Or(state, s.attribute("state")), complete && to.name != ""
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.order, b.order) })
	for i := 0; complete && i < len(pieces); i++ {
		target = append(target, pieces[i].content...)
	}
	return source, target, state
}
