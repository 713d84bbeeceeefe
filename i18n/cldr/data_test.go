package cldr

import (
	"archive/zip"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func allLocales() []string {
	return append(slices.Sorted(maps.Keys(index().under("parent/"))), root)
}

// expand lists the numbers of a sample such as "0.0~1.5", which steps by its last digit.
func expand(sample string) (numbers []Number) {
	from, to, isRange := strings.Cut(sample, "~")
	n, ok := ParseNumber(from)
	if !ok {
		return nil // a keyword, or a number in compact notation
	}
	last, _ := ParseNumber(to)
	for numbers = append(numbers, n); isRange && n.coefficient < last.coefficient; numbers = append(numbers, n) {
		n.coefficient++
	}
	return numbers
}

func TestPluralRulesAgreeWithTheirSamples(t *testing.T) {
	checked, seen := 0, map[string]bool{}
	for _, id := range allLocales() {
		if index()["parent/"+id] != root && id != "pt-PT" {
			continue
		}
		l, data := For(id), inherited(id, "")
		for kind, p := range map[string]*plurals{"cardinal/": &l.cardinal, "ordinal/": &l.ordinal} {
			rules := data.under(kind)
			if seen[fmt.Sprint(rules)] {
				continue
			}
			seen[fmt.Sprint(rules)] = true
			for form, text := range rules {
				_, samples, _ := strings.Cut(text, "@")
				for sample := range strings.FieldsSeq(strings.ReplaceAll(samples, ",", "")) {
					for _, n := range expand(sample) {
						if checked++; p.choose(n).String() != form {
							t.Errorf("%s %s%s is %s, want %s", id, kind, n, p.choose(n), form)
						}
					}
				}
			}
		}
	}
	if checked < 3000 {
		t.Errorf("only %d samples were checked", checked)
	}
}

func TestEveryLocaleDecodesAndWrites(t *testing.T) {
	when := time.Date(2027, 3, 8, 21, 45, 0, 0, time.FixedZone("", -90*60))
	for _, id := range allLocales() {
		l := For(id)
		if l.Tag() != id {
			t.Errorf("For(%q) chose %s", id, l.Tag())
		}
		if !slices.ContainsFunc(archive().File, func(f *zip.File) bool { return f.Name == id }) {
			continue // the same data as its parent
		}
		for _, text := range [][]byte{
			l.appendNumber(nil, Int(-1234567), numberOptions{notation: compactLong}),
			l.appendCurrency(nil, Float(-1234.5), "", numberOptions{accounting: true}),
			l.AppendDate(nil, when, Full),
			l.AppendTime(nil, when, Full),
			must(l.DateFormat("::yMMMMEEEEdjms")).Append(nil, when),
			must(l.DateFormat("::GyMMMEdjmv")).Append(nil, when),
			l.AppendRelative(nil, Int(-5), Day, RelativeOptions{}),
			l.AppendList(nil, []string{"a", "b"}, Or),
			l.AppendList(nil, []string{"a", "b", "c", "d"}, UnitList),
		} {
			if len(text) == 0 || !utf8.Valid(text) || strings.ContainsAny(string(text), "{}\x00") {
				t.Errorf("%s wrote %q", id, text)
			}
		}
		for _, forms := range [][]Sample{l.CardinalForms(), l.OrdinalForms()} {
			if forms[len(forms)-1].Form != Other || slices.ContainsFunc(forms, func(s Sample) bool { return len(s.Numbers) == 0 }) {
				t.Errorf("%s has the forms %v", id, forms)
			}
		}
	}
}

func TestUnknownTagsAreNotAllKept(t *testing.T) {
	for i := range 3 * maxRemembered {
		if For(fmt.Sprint("de-x-", i)) != For("de") {
			t.Fatal("equal locales are not one pointer")
		}
	}
	kept := 0
	for range byTag.Range {
		kept++
	}
	if kept > maxRemembered {
		t.Errorf("%d tags are kept", kept)
	}
}
