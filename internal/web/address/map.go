package address

import (
	"cmp"
	"fmt"

	"github.com/weir/weir/internal/web/route"
	"github.com/weir/weir/internal/web/static"
	"golang.org/x/text/language"
)

// Settings are the settings of a site that shape its addresses.
type Settings struct {
	PublicURL   string
	Domains     map[string]string // by locale
	BareDefault bool
	Slugs       map[string]map[string]string // by declared path, then by locale
	Redirects   map[string]string
}

// Config is what a Map is built from. Locales and Static are required.
type Config struct {
	Settings
	Locales []string // the default first
	Hidden  []string // see Locale.Hidden
	Pseudo  string   // the tag of a pseudo-locale to offer
	Pages   []Declaration
	Static  *static.Folder
}

// A Map is all the addresses of a site. It is safe for concurrent use.
type Map struct {
	Origins []*Origin // public-url first
	Locales []*Locale // the default first
	Public  []*Locale // the start of Locales: all but the hidden ones
	Pages   []*Page   // one for each of Config.Pages

	static     *static.Folder
	byTag      map[string]*Locale
	longestTag int
	matcher    language.Matcher
	declared   route.Tree[Page]
	slugs      route.Tree[slug] // of all locales
	redirects  []*redirect
	moved      route.Tree[Page] // the redirects for every locale
}

// A Problem is a fault in a declaration or a setting.
type Problem struct {
	Setting, Key string // where it is in the settings, if it is
	Err          error
	Warning      bool // the Map works all the same
}

type builder struct {
	*Map
	config   Config
	tags     map[string]string // slugs' locales as written, parsed and folded
	problems []Problem
}

// New builds a Map. Unless all problems are warnings, the Map lacks what they name.
func New(config Config) (*Map, []Problem) {
	b := &builder{Map: &Map{static: config.Static, byTag: map[string]*Locale{}}, config: config, tags: map[string]string{}}
	main, err := ParseOrigin(config.PublicURL)
	if err != nil && config.PublicURL != "" {
		b.refuse("public-url", "", fmt.Errorf("public-url %w", err))
	}
	b.Origins = []*Origin{cmp.Or(main, &Origin{})}
	b.addLocales()
	b.addPages()
	b.addRedirects()
	return b.Map, b.problems
}

func (b *builder) refuse(setting, key string, err error) {
	b.problems = append(b.problems, Problem{Setting: setting, Key: key, Err: err})
}

func (b *builder) warn(setting, key string, err error) {
	b.problems = append(b.problems, Problem{Setting: setting, Key: key, Err: err, Warning: true})
}
