package address

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/internal/web/route"
)

// checkRedirects refuses those that could never apply, and those that never end.
func (b *builder) checkRedirects() {
	// A chain through a fixed source is found from that source, so only the others need trials.
	general := slices.DeleteFunc(slices.Clone(b.redirects), func(r *redirect) bool { return r.source.Pattern.Fixed() })
	for _, r := range b.redirects {
		if page := b.shadowOf(r); page != nil {
			b.refuse("redirects", r.from, fmt.Errorf("redirects: %s is still the address of page %s", r.from, page.Path))
		} else if chain := b.findLoop(r, r.trials(general)); chain != nil {
			b.refuse("redirects", r.from, fmt.Errorf("redirects: %s never arrives, or takes more than %d steps: %s → …", r.from, maxHops, strings.Join(chain, " → ")))
		}
	}
}

// shadowOf returns a page that has the redirect's address, if there is one in every locale.
func (m *Map) shadowOf(r *redirect) (page *Page) {
	path := string(r.source.Pattern.Append(nil, r.neutralParams()))
	for _, l := range r.locales {
		if page, _ = m.match(l, path); page == nil || page.redirect != nil {
			return nil
		}
	}
	return page
}

// neutralParams are values that no declared path spells out.
func (r *redirect) neutralParams() (params []string) {
	for _, name := range r.source.Pattern.Names() {
		params = append(params, "{"+name+"}")
	}
	return params
}

// trials returns the parameters with which to look for a loop: neutral ones, and those with which
// r's target becomes the source of one of the others.
func (r *redirect) trials(others []*redirect) [][]string {
	names, neutral := r.source.Pattern.Names(), r.neutralParams()
	trials := [][]string{neutral}
	if names == nil {
		return trials
	}
	for _, other := range others {
		if params := r.bind(names, neutral, other.source.Path); params != nil {
			trials = append(trials, params)
		}
	}
	return trials
}

// bind gives the parameters of r's target the literal segments of source. It returns nil if that changes none, or cannot make the two match.
func (r *redirect) bind(names, neutral []string, source string) (params []string) {
	for _, own := range r.segments {
		var segment string
		segment, source = cutSegment(source)
		name, isParam := route.ParamName(own)
		switch _, open := route.ParamName(segment); {
		case open || segment == "":
		case isParam:
			if params == nil {
				params = slices.Clone(neutral)
			}
			params[slices.Index(names, name)] = segment
		case own != segment && !strings.Contains(own, "%"):
			return nil
		}
	}
	return params
}

// findLoop returns the start of an endless chain from r, or nil.
func (m *Map) findLoop(r *redirect, trials [][]string) []string {
	for _, params := range trials {
		path := r.target(params)
		everywhere, _ := m.moved.Match(path, nil)
		for _, l := range r.locales {
			if here, _ := l.moved.Match(path, nil); here == nil && everywhere == nil && r.locale == nil {
				continue // the usual case: it ends after one step
			}
			if address, chain := m.follow(r, l.Origin, l, params); address == "" {
				for i := range chain {
					chain[i], _ = route.Decode(chain[i])
				}
				return append([]string{r.from}, chain[:3]...)
			}
		}
	}
	return nil
}
