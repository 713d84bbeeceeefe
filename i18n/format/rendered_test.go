package format_test

import (
	"maps"
	"testing"
)

type rendering struct {
	locale, key string
	args        []any
	want        string
}

// checkRendered covers the sets that have no expected.jsonl.
func checkRendered(t *testing.T, set string, counts map[string]int, cases []rendering) {
	c := loadCorpus(t, set, "")
	got := map[string]int{}
	for locale, entries := range c.Locales {
		got[locale] = len(entries)
	}
	if !maps.Equal(got, counts) {
		t.Errorf("counts are %v, want %v", got, counts)
	}
	all := messagesOf(c)
	for _, r := range cases {
		m := all[[3]string{r.locale, "", r.key}]
		if m == nil {
			t.Errorf("%s has no %q", r.locale, r.key)
		} else if text, err := m.Format(r.args...); text != r.want || err != nil {
			t.Errorf("%s %s = %q, %v; want %q", r.locale, r.key, text, err, r.want)
		}
	}
}
