package format

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/i18n/message"
)

// readI18next joins key_one, key_other, key_ordinal_two and so on into one message under key.
func (p *part) readI18next(root *node, locale string) error {
	if err := p.flatten(root, "", nil); err != nil {
		return err
	}
	groups := suffixGroups(p.records)
	if len(groups) == 0 {
		return nil
	}
	records := make([]record, 0, len(p.records))
	for _, r := range p.records {
		base, _, _ := splitSuffix(r.key)
		if base != r.key && groups[r.key] != nil {
			base = r.key
		}
		g, isForm := groups[base], base != r.key
		if g == nil || isForm && g.alsoPlain() {
			records = append(records, r)
		}
		if g != nil && !g.added {
			g.added = true
			records = append(records, record{key: base, text: g.source.Text, line: r.line, more: &details{source: g.complete(locale)}})
		}
	}
	p.records = records
	return nil
}

// splitSuffix returns an empty form for a key that has no plural suffix.
func splitSuffix(key string) (base, form string, ordinal bool) {
	i := strings.LastIndexByte(key, '_')
	if i <= 0 || key[i+1:] != "plural" && !slices.Contains(pluralForms, key[i+1:]) {
		return key, "", false
	}
	base, ordinal = strings.CutSuffix(key[:i], "_ordinal")
	return base, key[i+1:], ordinal
}

type suffixGroup struct {
	source    message.Source
	usesCount bool
	plural    bool // it has a suffix that an ordinary key, like step_one, would not
	added     bool
}

func suffixGroups(records []record) map[string]*suffixGroup {
	groups := map[string]*suffixGroup{}
	for _, r := range records {
		base, form, ordinal := splitSuffix(r.key)
		if form == "" {
			continue
		}
		if groups[base] == nil {
			groups[base] = &suffixGroup{}
		}
		groups[base].add(message.Form{Selector: form, Text: r.text}, ordinal)
	}
	for _, r := range records {
		if g := groups[r.key]; g != nil {
			g.source.Text = r.text
		}
	}
	maps.DeleteFunc(groups, func(_ string, g *suffixGroup) bool {
		return !g.plural && !g.usesCount || g.oldStyle() && g.source.Text == ""
	})
	return groups
}

func (g *suffixGroup) add(form message.Form, ordinal bool) {
	g.usesCount = g.usesCount || strings.Contains(form.Text, "{{count") || strings.Contains(form.Text, "{{ count")
	g.plural = g.plural || ordinal || !slices.Contains(pluralForms[:3], form.Selector)
	switch {
	case form.Text == "":
	case ordinal:
		g.source.Ordinals = withForm(g.source.Ordinals, form)
	default:
		g.source.Forms = withForm(g.source.Forms, form)
	}
}

// withForm lets the later of two keys win, as JSON does.
func withForm(forms []message.Form, form message.Form) []message.Form {
	return append(slices.DeleteFunc(forms, func(f message.Form) bool { return f.Selector == form.Selector }), form)
}

func (g *suffixGroup) has(form string) bool { return formText(g.source.Forms, form) != "" }

// oldStyle reports the key and key_plural of i18next's third JSON format.
func (g *suffixGroup) oldStyle() bool { return len(g.source.Forms) == 1 && g.has("plural") }

// alsoPlain reports a lone key like gender_other, which may be a plural with one form or no plural at all.
func (g *suffixGroup) alsoPlain() bool {
	return !g.usesCount && len(g.source.Forms) == 1 && g.has("other")
}

// complete returns the source in which, as in i18next, the key without a suffix answers for a missing form.
func (g *suffixGroup) complete(locale string) message.Source {
	src := g.source
	if g.oldStyle() {
		src.Forms = []message.Form{{Selector: "one", Text: src.Text}, {Selector: "other", Text: src.Forms[0].Text}}
		return src
	}
	src.Forms = slices.DeleteFunc(slices.Clone(src.Forms), func(f message.Form) bool { return f.Selector == "plural" })
	src.Ordinals = fillForms(src.Ordinals, cldr.For(locale).OrdinalForms(), src.Forms, src.Text)
	src.Forms = fillForms(src.Forms, cldr.For(locale).CardinalForms(), nil, src.Text)
	for _, forms := range [][]message.Form{src.Forms, src.Ordinals} {
		slices.SortStableFunc(forms, func(a, b message.Form) int {
			return slices.Index(pluralForms, a.Selector) - slices.Index(pluralForms, b.Selector)
		})
	}
	return src
}

// fillForms adds each form that the language needs and forms lacks, from spare or else as plain.
func fillForms(forms []message.Form, needed []cldr.Sample, spare []message.Form, plain string) []message.Form {
	if len(forms) == 0 {
		return forms
	}
	for _, sample := range needed {
		form := sample.Form.String()
		if text := cmp.Or(formText(spare, form), plain); text != "" && formText(forms, form) == "" {
			forms = append(forms, message.Form{Selector: form, Text: text})
		}
	}
	return forms
}

func formText(forms []message.Form, selector string) string {
	if i := slices.IndexFunc(forms, func(f message.Form) bool { return f.Selector == selector }); i >= 0 {
		return forms[i].Text
	}
	return ""
}
