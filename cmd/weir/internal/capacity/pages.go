package capacity

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxPages = 1_000_000

// collector turns a source into the URLs of pages.
type collector struct {
	guard   *guard
	header  http.Header
	origin  *url.URL
	pages   []string
	inIndex bool
}

// collect returns the source's pages, shuffled so that a short trial meets the same mix as a long one.
// Every host among them has passed the guard, and the first page has answered.
func collect(g *guard, cfg Config) ([]string, error) {
	c := &collector{guard: g, header: cfg.Header}
	var err error
	if cfg.Origin != "" {
		if c.origin, err = webURL(cfg.Origin); err != nil {
			return nil, fmt.Errorf("origin: %w", err)
		}
	}
	if strings.Contains(cfg.Source, "://") {
		err = c.addRemote(cfg.Source)
	} else {
		err = c.addFile(cfg.Source)
	}
	if err != nil {
		return nil, err
	}
	if len(c.pages) == 0 {
		return nil, fmt.Errorf("%s lists no pages", redact(cfg.Source))
	}
	if _, _, err := g.fetch(c.pages[0], c.header); err != nil {
		return nil, err
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(c.pages), func(i, j int) { c.pages[i], c.pages[j] = c.pages[j], c.pages[i] })
	return c.pages, nil
}

func webURL(text string) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, fmt.Errorf("%.100q is not an http:// or https:// URL", text)
	}
	return u, nil
}

// redact hides a URL's password.
func redact(source string) string {
	if u, err := webURL(source); err == nil {
		return u.Redacted()
	}
	return source
}

func (c *collector) addRemote(address string) error {
	asked, err := webURL(address)
	if err != nil {
		return err
	}
	body, final, err := c.guard.fetch(address, c.header)
	if err != nil {
		return err
	}
	if found, err := c.addSitemap(asked.Redacted(), body); found || err != nil {
		return err
	}
	// Measure the page rather than the redirect to it, unless that would carry credentials elsewhere.
	if final.Host == asked.Host && final.Scheme == asked.Scheme {
		asked = final
	}
	c.pages = []string{asked.String()}
	return nil
}

func (c *collector) addFile(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w (a URL starts with http:// or https://)", err)
	}
	defer f.Close()
	body, err := readDocument(f)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if found, err := c.addSitemap(path, body); found || err != nil {
		return err
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if err := c.addPage(line); err != nil {
			return fmt.Errorf("%s:%d: %w", path, number, err)
		}
	}
	return nil
}

// locate checks an entry of a list or a sitemap, and moves it to the origin if there is one.
func (c *collector) locate(entry string) (string, error) {
	if entry = strings.TrimSpace(entry); strings.HasPrefix(entry, "/") {
		if c.origin == nil {
			return "", fmt.Errorf("%.100q is a path: say which server it is on with --origin", entry)
		}
		entry = "http://" + c.origin.Host + entry
	}
	u, err := webURL(entry)
	if err != nil {
		return "", err
	}
	if c.origin != nil {
		u.Scheme, u.User, u.Host = c.origin.Scheme, c.origin.User, c.origin.Host
	}
	if err := c.guard.check(u); err != nil {
		return "", fmt.Errorf("%w, or send these pages to another server with --origin", err)
	}
	return u.String(), nil
}

func (c *collector) addPage(entry string) error {
	if len(c.pages) == maxPages {
		return fmt.Errorf("more than %d pages", maxPages)
	}
	address, err := c.locate(entry)
	c.pages = append(c.pages, address)
	return err
}

type sitemap struct {
	XMLName  xml.Name
	Pages    []string `xml:"url>loc"`
	Sitemaps []string `xml:"sitemap>loc"`
}

// addSitemap reports whether the document is a sitemap or an index of them, gzipped or not.
func (c *collector) addSitemap(name string, body []byte) (found bool, err error) {
	if plain, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		if body, err = readDocument(plain); err != nil {
			return true, fmt.Errorf("%s: %w", name, err)
		}
	}
	var s sitemap
	err = xml.Unmarshal(body, &s)
	if root := s.XMLName.Local; root != "urlset" && root != "sitemapindex" {
		// The decoder gives up before the root element if the declaration names another encoding.
		if head := body[:min(len(body), 512)]; err == nil || !bytes.Contains(head, []byte("sitemaps.org/schemas")) {
			return false, nil
		}
	}
	for i := 0; err == nil && i < len(s.Pages); i++ {
		err = c.addPage(s.Pages[i])
	}
	for i := 0; err == nil && i < len(s.Sitemaps); i++ {
		err = c.addListedSitemap(s.Sitemaps[i])
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return true, err
}

func (c *collector) addListedSitemap(entry string) error {
	if c.inIndex {
		return errors.New("a sitemap index may not list another index")
	}
	c.inIndex = true
	defer func() { c.inIndex = false }()
	address, err := c.locate(entry)
	if err != nil {
		return err
	}
	body, _, err := c.guard.fetch(address, c.header)
	if err != nil {
		return err
	}
	found, err := c.addSitemap(redact(address), body)
	if !found {
		return fmt.Errorf("%s is not a sitemap", redact(address))
	}
	return err
}
