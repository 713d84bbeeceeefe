package message

import (
	"fmt"
	"strings"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

type styleKind uint8

const (
	stylePound styleKind = iota
	styleNumber
	styleDate
	styleList
	styleRelative
	stylePrintf
)

// style is how an Insert writes its value.
type style struct {
	kind     styleKind
	icu      string // what follows the name in ICU: "number, percent"
	offset   int64
	number   cldr.NumberFormat
	date     *cldr.DateFormat
	list     cldr.ListType
	unit     cldr.Unit
	hasUnit  bool
	relative cldr.RelativeOptions
	verb     verb
}

var pound = &style{kind: stylePound}

// style returns the style for an ICU argument's type and detail, shared among the parser's messages.
func (p *Parser) style(kind, detail string) (*style, error) {
	key := [2]string{kind, detail}
	if s, ok := p.styles[key]; ok {
		return s, nil
	}
	s, err := newStyle(p.origin.locale, kind, detail)
	if err != nil {
		return nil, err
	}
	if p.styles == nil {
		p.styles = map[[2]string]*style{}
	}
	p.styles[key] = s
	return s, nil
}

func newStyle(locale *cldr.Locale, kind, detail string) (s *style, err error) {
	s = &style{icu: kind}
	if detail != "" {
		s.icu += ", " + detail
	}
	known := true
	switch kind {
	case "number":
		s.kind = styleNumber
		s.number, err = cldr.ParseNumberFormat(detail)
	case "date":
		s.kind = styleDate
		s.date, err = locale.DateFormat(detail)
	case "time":
		s.kind = styleDate
		s.date, err = locale.TimeFormat(detail)
	case "list":
		s.kind = styleList
		s.list, known = cldr.ParseListType(detail)
	case "relative":
		s.kind = styleRelative
		known = s.readRelative(detail)
	case "printf":
		s.kind = stylePrintf
		s.verb, known = parseVerb(detail)
	default:
		err = fmt.Errorf("unknown argument type %q: use number, date, time, list, relative, plural, selectordinal or select", kind)
	}
	if !known {
		err = fmt.Errorf("unknown %s style %q", kind, detail)
	}
	return s, err
}

func (s *style) readRelative(detail string) bool {
	for word := range strings.FieldsSeq(detail) {
		switch word {
		case "numeric":
			s.relative.Numeric = true
		case "short":
			s.relative.Short = true
		default:
			if s.unit, s.hasUnit = cldr.ParseUnit(word); !s.hasUnit {
				return false
			}
		}
	}
	return true
}

func (s *style) argKind() ArgKind {
	switch {
	case s == nil, s.kind == stylePrintf && s.verb.letter == 's':
		return ArgText
	case s.kind == styleDate, s.kind == styleRelative && !s.hasUnit:
		return ArgTime
	case s.kind == styleList:
		return ArgList
	}
	return ArgNumber
}

// append writes v, or nothing and false if its type does not suit the style.
func (s *style) append(dst []byte, locale *cldr.Locale, v *Value) ([]byte, bool) {
	switch {
	case s.kind == stylePrintf:
		return s.verb.append(dst, v)
	case s.kind == styleList:
		if v.kind != isList {
			return v.Append(dst), true // a list of one
		}
		return locale.AppendList(dst, v.list, s.list), true
	case s.kind == styleRelative && v.kind == isDuration:
		now := time.Now()
		return locale.AppendRelativeTime(dst, now.Add(time.Duration(v.bits)), now, s.relative), true
	case s.argKind() == ArgTime:
		return s.appendTime(dst, locale, v)
	}
	n, ok := v.number()
	switch {
	case !ok:
		return dst, false
	case s.kind == styleNumber:
		return locale.AppendFormatted(dst, n, s.number), true
	case s.kind == styleRelative:
		return locale.AppendRelative(dst, n, s.unit, s.relative), true
	case s.offset != 0:
		n = n.Sub(s.offset)
	}
	return locale.AppendNumber(dst, n), true
}

func (s *style) appendTime(dst []byte, locale *cldr.Locale, v *Value) ([]byte, bool) {
	t, ok := v.time()
	switch {
	case !ok:
		return dst, false
	case s.kind == styleDate:
		return s.date.Append(dst, t), true
	}
	options := s.relative
	options.WholeDays = v.isDate()
	return locale.AppendRelativeTime(dst, t, time.Now(), options), true
}
