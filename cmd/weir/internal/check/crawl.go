package check

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/internal/web/address"
)

// CrawlOptions configures [Crawl]. Zero means default.
type CrawlOptions struct {
	// MaxPages bounds the addresses that are fetched. Default: 1,000.
	MaxPages int
	// Progress is told how many addresses have been fetched, and how many will be as far as is known.
	Progress func(done, total int)
	// Transport replaces the connection to the server.
	Transport http.RoundTripper
}

// Crawled says how much of a site a crawl has seen.
type Crawled struct {
	Addresses int  `json:"addresses"`
	Complete  bool `json:"complete"` // false if the bound on pages stopped it
}

// crawlers is how many requests run at once: few enough for a site in production.
const crawlers = 4

// A role is what an address is to the page that names it.
type role string

const (
	roleLink      role = "link"
	roleSwitcher  role = "language switcher"
	roleAlternate role = "alternate"
	roleCanonical role = "canonical address"
	roleEntry     role = "sitemap entry"
)

// A reference is an address, and where it was found.
type reference struct {
	from, to string
	role     role
}

type crawler struct {
	CrawlOptions
	client *client

	origins    map[string]bool      // that belong to the site
	pages      map[string]*document // by address; nil while it waits its turn
	references []reference
	listed     map[string]map[string]string // the alternates of each sitemap entry
	// Addresses from pages and from sitemaps take turns, so that a bound cuts neither off.
	linked, inSitemaps []string
	cutShort           bool
	problems           []Problem
}

// Crawl follows the links, alternates and sitemaps of a running site, and reports the addresses that
// would mislead a visitor or a search engine. A problem's File is the address at which it was found.
//
// It connects only to the server that start names, and asks that for the site's other origins too.
func Crawl(ctx context.Context, start string, options CrawlOptions) (*Report, error) {
	server, err := url.Parse(start)
	if err != nil || server.Host == "" {
		return nil, fmt.Errorf("%q is not an address such as http://127.0.0.1:3000", start)
	}
	options.MaxPages = cmp.Or(options.MaxPages, 1000)
	c := &crawler{
		CrawlOptions: options, client: newClient(server, options.Transport),
		origins: map[string]bool{}, pages: map[string]*document{}, listed: map[string]map[string]string{},
	}
	defer c.client.CloseIdleConnections()
	first, err := c.client.firstPage(ctx, normalize(server))
	if err != nil {
		return nil, err
	}
	c.addOrigin(ctx, first)
	c.refer(reference{first, first, roleLink})
	done := 0
	for batch := c.next(done); len(batch) > 0; batch = c.next(done) {
		fetched := make([]*document, len(batch))
		var group sync.WaitGroup
		for i, page := range batch {
			group.Go(func() { fetched[i] = c.client.document(ctx, page) })
		}
		if group.Wait(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for i, page := range batch {
			c.take(ctx, page, fetched[i])
		}
		if done += len(batch); c.Progress != nil {
			c.Progress(done, min(len(c.pages), c.MaxPages))
		}
	}
	c.judge()
	report := (&checker{problems: c.problems}).report()
	report.Crawled = &Crawled{Addresses: done, Complete: done == len(c.pages) && !c.cutShort}
	return report, nil
}

func (c *crawler) next(done int) (batch []string) {
	for len(batch) < min(crawlers, c.MaxPages-done) && len(c.linked)+len(c.inSitemaps) > 0 {
		queue := &c.linked
		if len(c.linked) == 0 || len(batch)%2 == 1 && len(c.inSitemaps) > 0 {
			queue = &c.inSitemaps
		}
		batch, *queue = append(batch, (*queue)[0]), (*queue)[1:]
	}
	return batch
}

// refer notes a reference to one of the site's addresses, and queues that if it is new.
func (c *crawler) refer(r reference) {
	if !c.origins[originOf(r.to)] {
		return
	}
	c.references = append(c.references, r)
	if _, known := c.pages[r.to]; known {
		return
	}
	if c.pages[r.to] = nil; r.role == roleEntry {
		c.inSitemaps = append(c.inSitemaps, r.to)
	} else {
		c.linked = append(c.linked, r.to)
	}
}

// addOrigin takes the origin of an address as the site's, and reads its sitemaps.
func (c *crawler) addOrigin(ctx context.Context, page string) {
	origin := originOf(page)
	if c.origins[origin] {
		return
	}
	c.origins[origin] = true
	room := c.MaxPages
	for pending := c.client.sitemapsOf(ctx, origin); len(pending) > 0; pending = pending[1:] {
		if room--; room < 0 {
			c.cutShort = true
			return
		}
		file := pending[0]
		found, err := c.client.sitemap(ctx, file, room)
		if err != nil {
			c.report(Error, "broken-sitemap", file, "%v", err)
		}
		pending, room, c.cutShort = append(pending, found.parts...), room-len(found.entries), c.cutShort || found.more
		for _, entry := range found.entries {
			if originOf(entry.address) != originOf(file) {
				c.report(Error, "broken-sitemap", file, "it lists %s, which is at another origin", entry.address)
			}
			c.listed[entry.address] = entry.alternates
			c.refer(reference{file, entry.address, roleEntry})
		}
	}
}

// take notes a fetched address and all that it refers to.
func (c *crawler) take(ctx context.Context, page string, d *document) {
	c.pages[page] = d
	if d.location != "" {
		c.refer(reference{page, d.location, roleLink})
	}
	var own []reference
	if d.canonical != "" {
		own = append(own, reference{page, d.canonical, roleCanonical})
	}
	for _, tag := range slices.Sorted(maps.Keys(d.alternates)) {
		own = append(own, reference{page, d.alternates[tag], roleAlternate})
	}
	for _, link := range d.links {
		if isSwitch(link) {
			own = append(own, reference{page, link, roleSwitcher})
		}
	}
	for _, r := range own {
		c.addOrigin(ctx, r.to)
		c.refer(r)
	}
	for _, link := range d.links {
		if !isSwitch(link) {
			c.refer(reference{page, link, roleLink})
		}
	}
	d.links = nil
}

func isSwitch(link string) bool {
	_, query, _ := strings.Cut(link, "?")
	_, chosen := address.CutChoice(query)
	return chosen
}

func (c *crawler) report(severity message.Severity, code, page, format string, args ...any) {
	c.problems = append(c.problems, Problem{Severity: severity, Code: code, File: page, Text: fmt.Sprintf(format, args...)})
}

// judge holds each reference to what its address answered. One in a layout is reported for one page only.
func (c *crawler) judge() {
	seen := map[reference]bool{}
	for _, r := range c.references {
		kind := reference{to: r.to, role: r.role}
		if to := c.pages[r.to]; to != nil && !seen[kind] {
			c.judgeReference(r, to)
		}
		seen[kind] = true
	}
	for _, page := range slices.Sorted(maps.Keys(c.pages)) {
		if d := c.pages[page]; d != nil && d.status == http.StatusOK {
			c.judgeAlternates(page, d)
		}
	}
}

func (c *crawler) judgeReference(r reference, to *document) {
	forVisitors := r.role == roleLink || r.role == roleSwitcher
	switch next := c.pages[to.location]; {
	case to.err != nil:
		c.report(Error, "broken-link", r.from, "the %s %s gives no answer: %v", r.role, r.to, to.err)
	case r.role == roleSwitcher && to.location != "" && (next == nil || next.location == ""):
	case to.location != "" && forVisitors:
		c.report(Warning, "redirect", r.from, "the %s %s redirects to %s", r.role, r.to, to.location)
	case to.location != "":
		c.report(Error, "redirect", r.from, "the %s %s redirects to %s", r.role, r.to, to.location)
	case forVisitors && (to.status == http.StatusUnauthorized || to.status == http.StatusForbidden):
		c.report(Warning, "guarded", r.from, "the %s %s answers %d, and was not checked", r.role, r.to, to.status)
	case to.status != http.StatusOK:
		c.report(Error, "broken-link", r.from, "the %s %s answers %d", r.role, r.to, to.status)
	case !forVisitors && to.canonical != "" && to.canonical != r.to:
		c.report(Error, "canonical", r.from, "the %s %s names another as canonical: %s", r.role, r.to, to.canonical)
	}
}

func (c *crawler) judgeAlternates(page string, d *document) {
	for _, tag := range d.repeated {
		c.report(Error, "hreflang", page, "it has two alternates for %s", tag)
	}
	if len(d.alternates) == 0 {
		return
	}
	if listed := c.listed[page]; len(listed) > 0 && !maps.Equal(listed, d.alternates) {
		c.report(Error, "hreflang", page, "the sitemap has other alternates: %s", difference(d.alternates, listed))
	}
	if !slices.Contains(slices.Collect(maps.Values(d.alternates)), cmp.Or(d.canonical, page)) {
		c.report(Error, "hreflang", page, "its alternates leave out the page itself")
		return
	}
	for _, tag := range slices.Sorted(maps.Keys(d.alternates)) {
		if other := c.pages[d.alternates[tag]]; other != nil && other.status == http.StatusOK && !maps.Equal(other.alternates, d.alternates) {
			c.report(Error, "hreflang", page, "%s has other alternates: %s", d.alternates[tag], difference(d.alternates, other.alternates))
			return
		}
	}
}

// difference names the first language in which two sets of alternates differ.
func difference(here, there map[string]string) string {
	for _, tag := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(here)), maps.Keys(there)))) {
		if here[tag] != there[tag] {
			return fmt.Sprintf("for %s, %s there and %s here", tag, cmp.Or(there[tag], "none"), cmp.Or(here[tag], "none"))
		}
	}
	return ""
}
