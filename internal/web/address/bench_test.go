package address

import (
	"fmt"
	"testing"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/internal/web/static"
)

// BenchmarkNew builds the addresses of a site that has moved: 50 locales, 200 pages and 10,000 redirects.
func BenchmarkNew(b *testing.B) {
	config := Config{Settings: Settings{Redirects: map[string]string{}}, Static: &static.Folder{}}
	for first := 'a'; len(config.Locales) < 50; first++ {
		for second := 'a'; second <= 'z' && len(config.Locales) < 50; second++ {
			if tag := string([]rune{first, second}); cldr.For(tag).Name() != "" {
				config.Locales = append(config.Locales, tag)
			}
		}
	}
	for i := range 200 {
		pattern, _ := route.Parse(fmt.Sprintf("/page%d/:id", i))
		config.Pages = append(config.Pages, Declaration{Pattern: pattern})
		config.Redirects[fmt.Sprintf("/section%d/:id", i)] = pattern.String()
	}
	for i := range 9800 {
		config.Redirects[fmt.Sprintf("/old/%d.html", i)] = fmt.Sprintf("/page%d/%d", i%200, i)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, problems := New(config); problems != nil {
			b.Fatal(problems)
		}
	}
}
