package view

import (
	"encoding/json"
	"html/template"
	"reflect"
	"strings"
	"sync"

	"github.com/weir/weir/i18n"
)

// bundles holds the latest bundle of each locale and prefix, since making one reads every key of the
// catalog. Views spell their prefixes out, which bounds it.
var bundles sync.Map // of tableBundle

type tableBundle struct {
	generation uint64
	json       string
}

// bundle returns the messages whose keys start with prefix, fallbacks included, as a JSON object of ICU texts.
func bundle(table *i18n.Table, prefix string) string {
	name := [2]string{table.Locale(), prefix}
	if kept, ok := bundles.Load(name); ok && kept.(tableBundle).generation == table.Generation() {
		return kept.(tableBundle).json
	}
	texts := map[string]string{}
	for context, key := range table.Keys(prefix) {
		m, _ := table.Peek(context, key)
		if strings.Contains(m.ICU(), "&") {
			m = m.MapText(decodeEntities)
		}
		if context != "" {
			key = context + contextEnd + key
		}
		texts[key] = m.ICU()
	}
	// Marshal escapes <, > and &, so no message can end the script.
	made := tableBundle{table.Generation(), string(must(json.Marshal(texts)))}
	bundles.Store([2]string{table.Locale(), strings.Clone(prefix)}, made)
	return made.json
}

func bundleOf(e *env, args []reflect.Value) (any, error) {
	prefix := textOf(args[0])
	text := bundle(e.Table, prefix)
	if c := e.folding; c != nil {
		c.program.folded.bundles = append(c.program.folded.bundles, foldedBundle{strings.Clone(prefix), text})
	} else {
		e.keys = appendKey(e.keys, prefixContext, prefix)
	}
	return template.JS(text), nil
}
