package main

import (
	"cmp"
	"io/fs"
	"strings"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
	"golang.org/x/text/language"
)

// peerMessages is a workload's catalogs as go-i18n and a bare map hold them.
type peerMessages struct {
	bundle *goi18n.Bundle
	bare   map[string]map[string]*goi18n.Message // by locale and key
}

func convertMessages(w *workload.Workload) (*peerMessages, error) {
	files, _ := fs.Sub(w.Files, "locales")
	catalogs, err := format.Load(files, format.Options{})
	if err != nil {
		return nil, err
	}
	all := &peerMessages{bundle: goi18n.NewBundle(language.English), bare: map[string]map[string]*goi18n.Message{}}
	for locale, entries := range catalogs.Locales {
		all.bare[locale] = map[string]*goi18n.Message{}
		for _, entry := range entries {
			for _, m := range convert(entry.Key, entry.Message.Nodes()) {
				all.bare[locale][m.ID] = m
				if err := all.bundle.AddMessages(language.MustParse(locale), m); err != nil {
					return nil, err
				}
			}
		}
	}
	return all, nil
}

// noneSuffix ends the key of a plural's form for =0, which go-i18n's users keep as a message of its own.
const noneSuffix = ".none"

func convert(key string, nodes []message.Node) []*goi18n.Message {
	if len(nodes) != 1 || nodes[0].Kind != message.Choice {
		return []*goi18n.Message{{ID: key, Other: goTemplate(nodes)}}
	}
	forms := map[string]string{}
	for _, c := range nodes[0].Cases() {
		forms[c.Selector] = goTemplate(c.Nodes)
	}
	if forms["one"] == "" && forms["=0"] == "" && len(forms) > 1 { // a select
		var cases []*goi18n.Message
		for selector, text := range forms {
			cases = append(cases, &goi18n.Message{ID: key + "." + selector, Other: text})
		}
		return cases
	}
	form := func(name string) string { return cmp.Or(forms[name], forms["other"]) }
	return []*goi18n.Message{
		{ID: key, Zero: form("zero"), One: form("one"), Two: form("two"), Few: form("few"), Many: form("many"), Other: form("other")},
		{ID: key + noneSuffix, Other: form("=0")},
	}
}

func goTemplate(nodes []message.Node) string {
	var b strings.Builder
	for _, n := range nodes {
		switch {
		case n.Kind == message.Insert:
			b.WriteString("{{." + n.Text + "}}")
		case n.Kind == message.Tag && n.Text == "link":
			b.WriteString(`<a href="{{.link}}">` + goTemplate(n.Children()) + "</a>")
		case n.Kind == message.Tag:
			b.WriteString("<" + n.Text + ">" + goTemplate(n.Children()) + "</" + n.Text + ">")
		default:
			b.WriteString(n.Text)
		}
	}
	return b.String()
}
