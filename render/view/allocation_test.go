//go:build !weir_nounsafe

package view

import "testing"

func TestTheReferencePageAllocatesNothing(t *testing.T) {
	for _, locale := range []string{"en", "de", "pl", "ar", "ja"} {
		p := referencePage(t, locale)
		var out Output
		// The count is the whole process's, so it takes many runs to average out other goroutines.
		if n := testing.AllocsPerRun(200, func() { _ = p.view.Render(&out, &p.scope, p.data) }); n > 0 || out.Len() == 0 {
			t.Errorf("%s: %v allocations for %d bytes", locale, n, out.Len())
		}
	}
}
