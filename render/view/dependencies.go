package view

import (
	"slices"
	"strings"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

// dependencies are what a specialized program has folded. It is right only while they stay the same.
// They are copies of answers, so that a program keeps no table and no Site alive.
type dependencies struct {
	messages  []foldedMessage
	bundles   []foldedBundle
	addresses []foldedAddress
	base      *foldedAddress // of the locale, if an asset is folded
	links     *Links         // nil if none are folded
}

type foldedMessage struct {
	context, key string
	message      *message.Message
	missed       bool
}

type foldedBundle struct{ prefix, json string }

// A foldedAddress is an answer of the Site: that of Asset if locale is empty, else that of AppendURL.
type foldedAddress struct{ locale, path, address string }

// bind returns nil if the table or the links differ from what p has folded.
func (p *program) bind(table *i18n.Table, links *Links) *binding {
	if !p.folded.links.equal(links) {
		return nil
	}
	var misses []*i18n.Miss
	for _, d := range p.folded.messages {
		m, miss := table.Peek(d.context, d.key)
		if m != d.message || miss != nil && !d.missed {
			return nil
		}
		if d.missed {
			misses = append(misses, miss)
		}
	}
	if slices.ContainsFunc(p.folded.bundles, func(b foldedBundle) bool { return bundle(table, b.prefix) != b.json }) {
		return nil
	}
	return &binding{program: p, generation: table.Generation(), links: links, misses: misses}
}

// fits reports whether a site gives the addresses that p has folded.
func (p *program) fits(site Site) bool {
	if base := p.folded.base; base != nil && baseOf(site, base.locale) != base.address {
		return false
	}
	return !slices.ContainsFunc(p.folded.addresses, func(a foldedAddress) bool {
		if a.locale != "" {
			return string(site.AppendURL(nil, a.locale, a.path)) != a.address
		}
		address, err := site.Asset(a.path)
		return err != nil || address != a.address
	})
}

// keys lists the folded messages for [Messages].
func (d *dependencies) keys() keyList {
	var keys []byte
	for _, m := range d.messages {
		keys = appendKey(keys, m.context, m.key)
	}
	for _, b := range d.bundles {
		keys = appendKey(keys, prefixContext, b.prefix)
	}
	return newKeyList(string(keys))
}

// A recordingSite is the Site that the compiler folds with.
type recordingSite struct {
	Site
	folded *dependencies
}

func (s recordingSite) AppendURL(dst []byte, locale, path string) []byte {
	start, path := len(dst), strings.Clone(path)
	dst = s.Site.AppendURL(dst, locale, path)
	s.record(foldedAddress{locale, path, string(dst[start:])})
	return dst
}

func (s recordingSite) Asset(path string) (string, error) {
	address, err := s.Site.Asset(path)
	if err == nil {
		s.record(foldedAddress{"", path, address})
	}
	return address, err
}

func (s recordingSite) Base(locale string) string {
	s.folded.base = &foldedAddress{locale: locale, address: baseOf(s.Site, locale)}
	return s.folded.base.address
}

func (s recordingSite) record(a foldedAddress) { s.folded.addresses = append(s.folded.addresses, a) }

func (l *Links) equal(other *Links) bool {
	if l == nil || other == nil {
		return l == other
	}
	return l.Canonical == other.Canonical && l.Default == other.Default && l.Path == other.Path &&
		l.Origin == other.Origin && l.NoAlternates == other.NoAlternates && slices.Equal(l.Languages, other.Languages)
}

// clone returns links that are no part of a larger value of the caller's.
func (l *Links) clone() *Links {
	if l == nil {
		return nil
	}
	copied := *l
	copied.Languages = slices.Clone(l.Languages)
	return &copied
}
