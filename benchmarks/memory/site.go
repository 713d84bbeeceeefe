package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/benchmarks/internal/rig"
)

// allLocales are 100 languages, the default first.
var allLocales = append(bigsite.Locales[:50:50], strings.Fields(`am as az be bs eo et-EE fil fo gu ha hy ig jv ka kk km kn ky lb lo mk mn mr mt
	my nb ne nn or pa ps pt-PT sd si so sr tg tk tt ug uz wo xh yo zu zh-Hant es-419 fr-CA en-GB`)...)

const layout = `<!doctype html><html lang="{{locale}}" dir="{{dir}}"><head><title>{{t %q}}</title></head>
<body><main>{{block "content" .}}{{end}}</main>%s</body></html>`

// A site is a generated folder whose pages share out the messages.
type site struct {
	dir             string
	locales         []string
	messages, views int
}

func (s site) String() string {
	return fmt.Sprintf("%d locales × %d messages × %d views", len(s.locales), s.messages, s.views)
}

func (s site) write(name string, text []byte) {
	name = filepath.Join(s.dir, name)
	rig.Check(os.MkdirAll(filepath.Dir(name), 0o755))
	rig.Check(os.WriteFile(name, text, 0o644))
}

func (s site) generate() {
	for _, locale := range s.locales {
		s.writeCatalog(locale, "")
	}
	s.writeLayout("")
	for view := range s.views {
		s.write(fmt.Sprintf("views/pages/p%d.html", view), bigsite.View(view, s.messages, s.views))
		s.write(fmt.Sprintf("data/p%d.json", view), []byte(`{"Name": "Ada", "Count": 3}`))
	}
}

func (s site) writeLayout(mark string) {
	s.write("views/layouts/base.html", fmt.Appendf(nil, layout, bigsite.Key(0), mark))
}

// writeCatalog adds a mark to the title, which every page shows.
func (s site) writeCatalog(locale, mark string) {
	title := bigsite.Text(0, locale)
	s.write("locales/"+locale+".json", []byte(strings.Replace(string(bigsite.Catalog(locale, s.messages, bigsite.ICU)), title, title+mark, 1)))
}

func (s site) pages() int { return len(s.locales) * s.views }

func (s site) path(page int) string {
	return fmt.Sprintf("/%s/p%d", s.locales[page%len(s.locales)], page/len(s.locales))
}
