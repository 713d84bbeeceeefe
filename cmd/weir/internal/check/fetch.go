package check

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/internal/web/address"
	"golang.org/x/net/html"
)

const (
	maxPageSize    = 16 << 20
	maxSitemapSize = 50 << 20 // the protocol's
	requestTimeout = time.Minute
	// A busy site is asked this often, at the pace that it names, up to maxPause.
	maxAttempts = 4
	maxPause    = 30 * time.Second
)

// A client sends every request to one server, whatever origin it is for. So a site can be checked
// before its domains lead to it, and no page can send the crawl to another machine.
type client struct {
	http.Client
	scheme string
}

func newClient(server *url.URL, transport http.RoundTripper) *client {
	target := net.JoinHostPort(server.Hostname(), cmp.Or(server.Port(), server.Scheme))
	if transport == nil {
		transport = &http.Transport{
			ForceAttemptHTTP2: true, MaxIdleConnsPerHost: crawlers,
			DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, target)
			},
		}
	}
	return &client{scheme: server.Scheme, Client: http.Client{
		Transport: transport, Timeout: requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (c *client) get(ctx context.Context, page string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, page, nil)
	if err != nil {
		return nil, err
	}
	request.URL.Scheme = c.scheme
	request.Header.Set("User-Agent", "weir-check (a bot)")
	for attempt := 1; ; attempt++ {
		response, err := c.Do(request)
		if err != nil {
			return nil, cmp.Or(errors.Unwrap(err), err)
		}
		seconds, err := strconv.Atoi(response.Header.Get("Retry-After"))
		if busy := response.StatusCode == http.StatusTooManyRequests || response.StatusCode == http.StatusServiceUnavailable; !busy || err != nil || attempt == maxAttempts {
			return response, nil
		}
		response.Body.Close()
		select {
		case <-time.After(min(time.Duration(seconds)*time.Second, maxPause)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// A document is what an address has answered. Its addresses are absolute and normalized.
type document struct {
	err        error
	status     int
	location   string // of a redirect
	canonical  string
	alternates map[string]string // by hreflang
	repeated   []string          // hreflang values that occur twice
	links      []string
}

func (c *client) document(ctx context.Context, page string) *document {
	response, err := c.get(ctx, page)
	if err != nil {
		return &document{err: err}
	}
	defer response.Body.Close()
	d := &document{status: response.StatusCode, alternates: map[string]string{}}
	if d.status/100 == 3 {
		d.location = resolve(page, response.Header.Get("Location"))
	} else if d.status == http.StatusOK && strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		d.read(page, html.NewTokenizer(io.LimitReader(response.Body, maxPageSize)))
	}
	return d
}

func (d *document) read(base string, tokens *html.Tokenizer) {
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		tag, attributes := tokens.Token(), map[string]string{}
		for _, a := range tag.Attr {
			attributes[a.Key] = a.Val
		}
		target, rel := resolve(base, cmp.Or(attributes["href"], attributes["src"])), strings.Fields(strings.ToLower(attributes["rel"]))
		switch hreflang := attributes["hreflang"]; {
		case target == "" || slices.Contains(rel, "nofollow") || slices.Contains(rel, "preconnect") || slices.Contains(rel, "dns-prefetch"):
		case tag.Data == "base":
			base = target
		case tag.Data == "link" && slices.Contains(rel, "canonical"):
			d.canonical = target
		case tag.Data == "link" && slices.Contains(rel, "alternate") && hreflang != "" && attributes["type"] == "":
			if d.alternates[hreflang] != "" {
				d.repeated = append(d.repeated, hreflang)
			}
			d.alternates[hreflang] = target
		default:
			d.links = append(d.links, target)
		}
	}
	if err := tokens.Err(); !errors.Is(err, io.EOF) {
		d.err = err
	}
}

// firstPage follows start to a page, and returns the address that the page gives as its own.
func (c *client) firstPage(ctx context.Context, start string) (string, error) {
	page := start
	for range 10 {
		switch d := c.document(ctx, page); {
		case d.err != nil:
			return "", fmt.Errorf("%s gives no answer: %w", page, d.err)
		case d.location != "":
			page = d.location
		case d.status != http.StatusOK:
			return "", fmt.Errorf("%s answers %d; give the address of one of the site's pages", page, d.status)
		default:
			return cmp.Or(d.canonical, page), nil
		}
	}
	return "", fmt.Errorf("%s keeps redirecting", start)
}

// sitemapsOf returns the sitemaps that an origin's robots.txt names, or else the usual one if it exists.
func (c *client) sitemapsOf(ctx context.Context, origin string) (files []string) {
	if response, err := c.get(ctx, origin+"/robots.txt"); err == nil {
		defer response.Body.Close()
		text, _ := io.ReadAll(io.LimitReader(response.Body, maxPageSize))
		for line := range strings.Lines(string(text)) {
			if name, value, _ := strings.Cut(line, ":"); strings.EqualFold(name, "sitemap") && response.StatusCode == http.StatusOK {
				if file := resolve(origin, value); originOf(file) == origin {
					files = append(files, file)
				}
			}
		}
	}
	if usual := origin + "/sitemap.xml"; files == nil && c.document(ctx, usual).status == http.StatusOK {
		return []string{usual}
	}
	return files
}

type sitemapFile struct {
	parts   []string
	entries []sitemapEntry
	more    bool // entries were left unread
}

type sitemapEntry struct {
	address    string
	alternates map[string]string
}

// sitemap reads an index, or the first entries of a sitemap.
func (c *client) sitemap(ctx context.Context, file string, most int) (found sitemapFile, _ error) {
	response, err := c.get(ctx, file)
	if err != nil {
		return found, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return found, fmt.Errorf("it answers %d", response.StatusCode)
	}
	decoder := xml.NewDecoder(io.LimitReader(response.Body, maxSitemapSize))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return found, err
		}
		start, _ := token.(xml.StartElement)
		if start.Name.Local != "url" && start.Name.Local != "sitemap" {
			continue
		}
		if found.more = len(found.entries)+len(found.parts) == most; found.more {
			return found, nil
		}
		var element struct {
			Loc   string `xml:"loc"`
			Links []struct {
				Hreflang string `xml:"hreflang,attr"`
				Href     string `xml:"href,attr"`
			} `xml:"link"`
		}
		if err := decoder.DecodeElement(&element, &start); err != nil {
			return found, err
		}
		entry := sitemapEntry{resolve(file, element.Loc), map[string]string{}}
		for _, link := range element.Links {
			entry.alternates[link.Hreflang] = resolve(file, link.Href)
		}
		if start.Name.Local == "sitemap" {
			found.parts = append(found.parts, entry.address)
		} else {
			found.entries = append(found.entries, entry)
		}
	}
}

// resolve returns the address that a link on a page leads to, or "" if that is not on the web.
func resolve(page, link string) string {
	from, _ := url.Parse(page) // it has been fetched
	link = strings.TrimSpace(link)
	to, err := from.Parse(link)
	if link == "" || err != nil || to.Scheme != "http" && to.Scheme != "https" || to.Host == "" {
		return ""
	}
	return normalize(to)
}

// normalize gives the spellings of an address one form, without the fragment.
func normalize(u *url.URL) string {
	origin := u.Scheme + "://" + u.Host
	if parsed, err := address.ParseOrigin(origin); err == nil {
		origin = parsed.URL
	}
	segments := strings.Split(cmp.Or(u.EscapedPath(), "/"), "/")
	for i, segment := range segments {
		decoded, _ := url.PathUnescape(segment) // EscapedPath is valid
		segments[i] = url.PathEscape(decoded)
	}
	return address.WithQuery(origin+strings.Join(segments, "/"), strings.ReplaceAll(u.RawQuery, " ", "%20"))
}

// originOf returns the scheme and host of a normalized address.
func originOf(page string) string {
	scheme, rest, _ := strings.Cut(page, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host
}
