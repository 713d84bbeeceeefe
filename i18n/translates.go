package i18n

// Translates reports whether a message is in the table's own language, and not a fallback or one
// of [Config.Builtin]. It counts no miss.
func (t *Table) Translates(context, key string) bool {
	m, _, depth := t.find(name{context, key})
	if m == nil && t.aliases[key] != "" {
		m, _, depth = t.find(name{context, t.aliases[key]})
	}
	return m != nil && depth < t.native && !t.isBuiltin(t.layers[depth])
}

// TranslatesAny reports whether [Table.Translates] holds for any message.
func (t *Table) TranslatesAny() bool {
	for _, l := range t.layers[:t.native] {
		if t.isBuiltin(l) {
			continue
		}
		for id := range len(t.index.names) {
			if l.message(id) != nil {
				return true
			}
		}
	}
	return false
}

func (t *Table) isBuiltin(l *layer) bool {
	for _, builtin := range t.files.builtinLayers {
		if builtin == l {
			return true
		}
	}
	return false
}
