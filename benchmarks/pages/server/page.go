package main

import (
	"html"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/render/view"
)

// page is what a peer's templates call: one address in one locale. All that can be is worked out at
// start, and dates and prices are plain Go formatting, right only for English.
type page struct {
	language, direction, prefix string
	localizer                   *goi18n.Localizer
	bare                        map[string]*goi18n.Message // set for the stack without a library
	messages                    map[string]*goi18n.Message // by key
	links                       *view.Links
	alternatesHTML              string
}

func newPage(messages *peerMessages, locale, path string) *page {
	p := &page{
		language: locale, direction: cldr.For(locale).Direction(), prefix: "/" + locale, localizer: goi18n.NewLocalizer(messages.bundle, locale),
		messages: messages.bare[locale],
		links:    &view.Links{Canonical: workload.Origin + "/" + locale + path, Default: workload.Origin + "/en" + path, Fixed: true},
	}
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(messages.bare)), func(tag string) bool { return tag == "en" })
	for _, tag := range append([]string{"en"}, others...) {
		address := "/" + tag + path
		p.links.Languages = append(p.links.Languages, view.Language{
			Tag: tag, Name: cldr.For(tag).Name(), URL: address, Absolute: workload.Origin + address, Switch: address + "?lang", Current: tag == locale,
		})
		p.alternatesHTML += `<link rel="alternate" hreflang="` + tag + `" href="` + workload.Origin + address + `">`
	}
	p.alternatesHTML += `<link rel="alternate" hreflang="x-default" href="` + p.links.Default + `">`
	return p
}

func (p *page) t(key string, args ...any) string {
	config := goi18n.LocalizeConfig{MessageID: key}
	if len(args) > 0 && args[0] == "count" {
		if config.PluralCount = args[1]; args[1] == 0 {
			config.MessageID, config.PluralCount = key+noneSuffix, nil
		}
	}
	if p.bare != nil {
		return p.lookUp(config, args)
	}
	if len(args) > 0 {
		data := make(map[string]any, len(args)/2)
		for i := 0; i < len(args); i += 2 {
			data[args[i].(string)] = args[i+1]
		}
		config.TemplateData = data
	}
	return p.localizer.MustLocalize(&config)
}

// lookUp has no plural rules, fallback or formatting: it is the least that a translated page can do.
func (p *page) lookUp(config goi18n.LocalizeConfig, args []any) string {
	m := p.bare[config.MessageID]
	text := m.Other
	if config.PluralCount == 1 {
		text = m.One
	}
	for i := 1; i < len(args); i += 2 {
		before, rest, found := strings.Cut(text, "{{")
		if _, after, _ := strings.Cut(rest, "}}"); !found {
			break
		} else if n, ok := args[i].(int); ok {
			text = before + strconv.Itoa(n) + after
		} else {
			text = before + args[i].(string) + after
		}
	}
	return text
}

func (p *page) rich(key string, args ...any) string {
	for i := 1; i < len(args); i += 2 {
		args[i] = html.EscapeString(args[i].(string))
	}
	return p.t(key, args...)
}

func (p *page) tag(_, _, href string) string { return href }
func (p *page) url(parts ...string) string   { return p.prefix + strings.Join(parts, "") }
func (p *page) locale() string               { return p.language }
func (p *page) dir() string                  { return p.direction }
func (p *page) canonical() string            { return p.links.Canonical }
func (p *page) alternates() string           { return p.alternatesHTML }
func (p *page) languages() []view.Language   { return p.links.Languages }

func (p *page) currency(price float64, _ string) string {
	return "€" + strconv.FormatFloat(price, 'f', 2, 64)
}

func (p *page) date(day time.Time, _ string) string { return day.Format("January 2, 2006") }

func (p *page) funcs(asset func(string) string) template.FuncMap {
	return template.FuncMap{
		"t": p.t, "tag": p.tag, "url": p.url, "locale": p.locale, "dir": p.dir, "canonical": p.canonical,
		"languages": p.languages, "currency": p.currency, "date": p.date, "asset": asset,
		"rich":       func(key string, args ...any) template.HTML { return template.HTML(p.rich(key, args...)) },
		"alternates": func() template.HTML { return template.HTML(p.alternates()) },
	}
}
