package i18n_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/i18n"
)

var seeds = flag.Int("seeds", 2, "how many random histories of exports and imports to try")

// A trip is an exported file that is with a translator.
type trip struct {
	format, file     string
	exported, wanted map[string]string // the texts by key, as they left and as the translator has them now
	sources          map[string]string
	preview          *i18n.ImportReport
}

// A team works on one site at random. Every text that it writes is new, so a text tells who wrote it.
type team struct {
	t       *testing.T
	random  *rand.Rand
	catalog *i18n.Catalog
	files   map[string]map[string]string
	trips   []*trip
	written int
	seen    map[string]int // how often each interesting case came up
}

var teamKeys = []string{"a", "b", "c", "d"}

func (w *team) text(by string) string {
	w.written++
	return fmt.Sprintf("%s %d x", by, w.written)
}

func (w *team) key() string { return teamKeys[w.random.IntN(len(teamKeys))] }

func (w *team) shown(locale string) map[string]string {
	texts := map[string]string{}
	for _, key := range teamKeys {
		texts[key] = w.catalog.Table(locale).T(key)
	}
	return texts
}

func (w *team) deploy() {
	english, _ := json.Marshal(w.files["en"])
	german, _ := json.Marshal(w.files["de"])
	w.catalog.Use(readFiles(w.t, folder("en.json", string(english), "de.json", string(german))))
}

func (w *team) step() {
	locale := []string{"de", "de", "en"}[w.random.IntN(3)]
	var out *trip
	if len(w.trips) > 0 {
		out = w.trips[w.random.IntN(len(w.trips))]
	}
	switch action := w.random.IntN(10); {
	case action == 0 || out == nil:
		format := []string{"json", "po", "xliff", "csv"}[w.random.IntN(4)]
		out = &trip{format: format, file: export(w.t, w.catalog, format), exported: w.shown("de"), wanted: w.shown("de"), sources: w.shown("en")}
		w.trips = append(w.trips[max(len(w.trips)-1, 0):], out)
	case action == 1:
		w.files[locale][w.key()] = w.text("developer")
		w.deploy()
	case action == 2:
		save(w.t, w.catalog, locale, w.key(), w.text("colleague"))
	case action == 3:
		_, err := w.catalog.Revert(w.t.Context(), i18n.Draft{Locale: locale, Key: w.key()})
		is(w.t, "Revert", err, nil)
	case action <= 5:
		key, text := w.key(), w.text("translator")
		out.file, out.wanted[key], out.preview = strings.Replace(out.file, out.wanted[key], text, 1), text, nil
	case out.preview == nil:
		report, err := importFile(w.t, w.catalog, out.format, out.file, i18n.ImportOptions{DryRun: true, Author: fmt.Sprintf("%p", out)})
		is(w.t, "the preview", err, nil)
		out.preview = &report
	default:
		w.confirm(out)
	}
}

// confirm imports a file that was previewed some steps ago, as the editor does or as a command does.
func (w *team) confirm(out *trip) {
	t, options := w.t, i18n.ImportOptions{Author: fmt.Sprintf("%p", out), Overwrite: w.random.IntN(3) == 0}
	if w.random.IntN(2) == 0 {
		options.Preview = out.preview.Preview
	}
	agreed := map[string]string{} // by key, the text that the preview showed and that may go
	for _, d := range out.preview.Changes {
		agreed[d.Key] = d.Current
	}
	for _, d := range out.preview.Conflicts {
		if options.Overwrite || w.random.IntN(2) == 0 {
			agreed[d.Key], options.Accept = d.Current, append(options.Accept, d.ID)
		}
	}
	before := w.shown("de")
	report, err := importFile(t, w.catalog, out.format, out.file, options)
	after := w.shown("de")
	if errors.Is(err, i18n.ErrStalePreview) {
		w.seen["stale"]++
		equal(t, "a refused import changed nothing", maps.Equal(before, after), true)
		out.preview = nil
		return
	}
	is(t, "Import", err, nil)
	for _, key := range teamKeys {
		touched, replaced := out.wanted[key] != out.exported[key], after[key] != before[key]
		kept := slices.ContainsFunc(report.Conflicts, func(d i18n.Difference) bool { return d.Key == key })
		switch {
		case replaced && (!touched || after[key] != out.wanted[key]):
			t.Fatalf("%s: %q became %q, which the translator did not write", key, before[key], after[key])
		case replaced && agreed[key] != before[key] && (options.Preview != "" || before[key] != out.exported[key]):
			t.Fatalf("%s: %q was replaced unseen", key, before[key])
		case touched && after[key] != out.wanted[key] && !kept:
			t.Fatalf("%s: the translator's %q was dropped in silence", key, out.wanted[key])
		case kept && before[key] == out.exported[key]:
			t.Fatalf("%s: a conflict, though the site has not changed it", key)
		case kept:
			w.seen["kept"]++
		case replaced:
			outdated := strings.Contains(statuses(t, w.catalog, "de", key), "outdated")
			equal(t, key+" is outdated", outdated, w.shown("en")[key] != out.sources[key])
			w.seen[fmt.Sprint("replaced, conflict ", before[key] != out.exported[key], ", outdated ", outdated)]++
		case !touched && before[key] != out.exported[key]:
			w.seen["left alone"]++
		}
	}
	out.preview = nil
}

func TestNoTextIsReplacedUnlessAPreviewShowedIt(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := range uint64(*seeds) {
		w := &team{t: t, random: rand.New(rand.NewPCG(seed, 15)), seen: seen, files: map[string]map[string]string{"en": {}, "de": {}}}
		for _, key := range teamKeys {
			w.files["en"][key], w.files["de"][key] = w.text("source"), w.text("developer")
		}
		w.catalog = warm(t, open(t, i18n.Config{Store: newStore(t), Lifetime: time.Hour}))
		w.deploy()
		for range 250 {
			w.step()
		}
	}
	if len(seen) != 7 {
		t.Errorf("some of the seven cases never came up: %v", seen)
	}
}
