package i18n

import (
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/message"
)

// maxTagLength is well above the longest language tag in use.
const maxTagLength = 64

// A localeSet is the locales that are offered. It is immutable.
type localeSet struct {
	names      []string // the default first
	all        []*offeredLocale
	bySpelling map[string]*offeredLocale // canonical and folded
	matcher    *cldr.Matcher
}

// An offeredLocale is a locale and the order in which it falls back.
type offeredLocale struct {
	name   string
	number int      // its place in the set
	chain  []string // the locale and its parents, then the default and its parents
	native int      // how many of them are in its own language

	redated sync.Map // of *message.Message, by the inherited one
}

func newLocaleSet(defaultLocale string, others []string) *localeSet {
	others = slices.Compact(slices.Sorted(slices.Values(others)))
	others = slices.DeleteFunc(others, func(name string) bool { return name == defaultLocale })
	s := &localeSet{bySpelling: map[string]*offeredLocale{}}
	for _, name := range append([]string{defaultLocale}, others...) {
		s.add(name)
	}
	s.matcher = cldr.NewMatcher(s.names)
	return s
}

// add is for building a set. The first locale to be added is the default.
func (s *localeSet) add(name string) *offeredLocale {
	l := &offeredLocale{name: name, number: len(s.all), chain: ancestry(name)}
	s.names, s.all = append(s.names, name), append(s.all, l)
	s.bySpelling[name], s.bySpelling[fold(name)] = l, l
	l.native = nativeLength(l.chain)
	for _, fallback := range ancestry(s.names[0]) {
		if !slices.Contains(l.chain, fallback) {
			l.chain = append(l.chain, fallback)
		}
	}
	return l
}

func fold(tag string) string { return strings.ToLower(strings.ReplaceAll(tag, "_", "-")) }

func (s *localeSet) find(tag string) *offeredLocale {
	if l := s.bySpelling[tag]; l != nil || len(tag) > maxTagLength {
		return l
	}
	return s.bySpelling[fold(tag)]
}

// nearest returns the locale, or its nearest parent that is offered, or the default.
func (s *localeSet) nearest(tag string) *offeredLocale {
	if l := s.find(tag); l != nil {
		return l
	}
	if len(tag) <= maxTagLength {
		for _, parent := range ancestry(tag) {
			if l := s.bySpelling[parent]; l != nil {
				return l
			}
		}
	}
	return s.all[0]
}

// ancestry returns a locale and its parents by CLDR: de-AT, de; but zh-TW, zh-Hant and not zh.
func ancestry(locale string) []string { return append([]string{locale}, cldr.Parents(locale)...) }

// nativeLength counts the leading locales that are one language. Norwegian is one under all its codes, but the French
// that Haitian Creole inherits is no translation into Creole.
func nativeLength(ancestry []string) int {
	own := cldr.NewMatcher(ancestry[:1])
	for i, parent := range ancestry {
		if _, fit := own.Match(parent, func(int) bool { return true }); fit == cldr.NoFit && i > 0 {
			return i
		}
	}
	return len(ancestry)
}

// inOwnCalendar gives the messages that th-u-ca-gregory inherits from th the calendar that its tag names.
func (l *offeredLocale) inOwnCalendar(_ int, m *message.Message) *message.Message {
	hasTime := slices.ContainsFunc(m.Args(), func(arg message.Arg) bool { return arg.Kind == message.ArgTime })
	if !hasTime || !slices.Contains(l.chain[1:l.native], m.Locale()) {
		return m
	}
	own, ok := l.redated.Load(m)
	if !ok {
		parsed, err := message.Parse(message.ICU, m.ICU(), l.name)
		if err != nil {
			return m
		}
		own, _ = l.redated.LoadOrStore(m, parsed)
	}
	return own.(*message.Message)
}
