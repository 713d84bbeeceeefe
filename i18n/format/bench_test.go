package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/weir/weir/i18n/format"
)

// BenchmarkLoad reads 10,000 messages, of which a quarter have an argument and a twentieth are plurals.
func BenchmarkLoad(b *testing.B) {
	for setting, kinds := range map[format.Format][2]string{
		format.ICU:     {`"%s": "Welcome back to the site, {name}"`, `"%s": "{count, plural, one {# item} other {# items}}"`},
		format.I18next: {`"%s": "Welcome back to the site, {{name}}"`, `"%s_one": "{{count}} item", "%[1]s_other": "{{count}} items"`},
		format.GoI18n:  {`"%s": "Welcome back to the site, {{.Name}}"`, `"%s": {"one": "{{.Count}} item", "other": "{{.Count}} items"}`},
	} {
		lines := make([]string, 10_000)
		for i := range lines {
			line := `"%s": "A plain sentence of about the usual length"`
			if i%4 == 0 {
				line = kinds[0]
			} else if i%20 == 1 {
				line = kinds[1]
			}
			lines[i] = fmt.Sprintf(line, fmt.Sprint("section.message", i))
		}
		folder := files{"de.json": "{" + strings.Join(lines, ",\n") + "}"}
		b.Run(string(setting), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := folder.load(setting); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
