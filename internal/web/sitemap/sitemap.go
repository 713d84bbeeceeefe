package sitemap

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/weir/weir/internal/web/address"
)

// Path is the address of the sitemap, or of the index when there are several.
const Path = "/sitemap.xml"

// The protocol allows 50,000 URLs and 50 MiB a file.
const (
	maxURLs  = 50_000
	maxBytes = 49 << 20
)

const (
	prolog    = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	namespace = `xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"`
	urlset    = `<urlset ` + namespace + ` xmlns:xhtml="http://www.w3.org/1999/xhtml">`
)

// Number returns which of an origin's files a request path names: 0 for Path, n for /sitemap-n.xml.
func Number(path string) (int, bool) {
	rest, ok := strings.CutPrefix(path, "/sitemap-")
	if !ok {
		return 0, path == Path
	}
	n, err := strconv.Atoi(strings.TrimSuffix(rest, ".xml"))
	return n, err == nil && n > 0 && path == partPath(n)
}

func partPath(n int) string { return "/sitemap-" + strconv.Itoa(n) + ".xml" }

// A Builder writes the sitemaps of all origins at once, and holds one unfinished file of each.
type Builder struct {
	origins []originFiles
	spool   *spool
	shared  []byte // what the entries of one item have in common
	entry   []byte
	err     error
}

type originFiles struct {
	root   string // the origin with its base path
	files  []File
	writer // of the file that is open
}

// NewBuilder returns a builder for origins. local stands in for one that has no URL.
// Large sitemaps go to a temporary file in dir, or in the system's folder for those if dir is empty.
func NewBuilder(origins []*address.Origin, local, dir string) *Builder {
	b := &Builder{spool: &spool{dir: dir}, origins: make([]originFiles, len(origins))}
	for i, o := range origins {
		b.origins[i].root = cmp.Or(o.URL, local) + o.Base
		b.origins[i].begin(urlset)
	}
	return b
}

// Add lists an item in each of its languages, the first of which is its x-default. modified may be zero.
func (b *Builder) Add(alternates []address.Alternate, modified time.Time) {
	b.shared = append(b.shared[:0], "</loc>"...)
	if !modified.IsZero() {
		b.shared = append(modified.UTC().AppendFormat(append(b.shared, "<lastmod>"...), time.RFC3339), "</lastmod>"...)
	}
	for _, a := range alternates {
		for hreflang := range strings.SplitSeq(a.Hreflang, " ") {
			b.link(hreflang, a.URL)
		}
	}
	if len(alternates) > 0 {
		b.link("x-default", alternates[0].URL)
	}
	for _, a := range alternates {
		b.entry = append(append(appendURL(append(b.entry[:0], "<url><loc>"...), a.URL), b.shared...), "</url>\n"...)
		o := &b.origins[a.Origin.Index]
		if o.urls == maxURLs || o.size+len(b.entry) > maxBytes {
			o.files = append(o.files, b.finish(&o.writer, "</urlset>"))
			o.begin(urlset)
		}
		o.write(b.entry)
		o.urls++
	}
}

func (b *Builder) link(hreflang string, url []byte) {
	b.shared = append(append(append(b.shared, `<xhtml:link rel="alternate" hreflang="`...), hreflang...), `" href="`...)
	b.shared = append(appendURL(b.shared, url), `"/>`...)
}

// appendURL escapes the ampersand. An address has every other character that XML reserves percent-encoded.
func appendURL(dst, url []byte) []byte {
	for {
		before, after, found := bytes.Cut(url, []byte("&"))
		if dst = append(dst, before...); !found {
			return dst
		}
		dst, url = append(dst, "&amp;"...), after
	}
}

func (b *Builder) finish(w *writer, end string) File {
	w.write([]byte(end + "\n"))
	_ = w.gzip.Close()
	file, err := b.spool.keep(w.out.Bytes())
	file.size, b.err = w.size, cmp.Or(b.err, err)
	return file
}

// Files returns the files of each origin, by its index: one sitemap, or an index followed by its parts.
func (b *Builder) Files() ([][]File, error) {
	var all [][]File
	for i := range b.origins {
		o := &b.origins[i]
		if o.files = append(o.files, b.finish(&o.writer, "</urlset>")); len(o.files) > 1 {
			o.begin("<sitemapindex " + namespace + ">")
			for n := range o.files {
				o.write(fmt.Appendf(nil, "<sitemap><loc>%s</loc></sitemap>\n", html.EscapeString(o.root+partPath(n+1))))
			}
			o.files = append([]File{b.finish(&o.writer, "</sitemapindex>")}, o.files...)
		}
		all = append(all, o.files)
	}
	return all, b.err
}

// writer compresses into memory, which cannot fail.
type writer struct {
	out        bytes.Buffer
	gzip       *gzip.Writer
	size, urls int
}

// begin starts a file, in the memory of the last.
func (w *writer) begin(root string) {
	if w.gzip == nil {
		w.gzip = gzip.NewWriter(&w.out)
	}
	w.out.Reset()
	w.gzip.Reset(&w.out)
	w.size, w.urls = 0, 0
	w.write([]byte(prolog + root + "\n"))
}

func (w *writer) write(text []byte) {
	_, _ = w.gzip.Write(text)
	w.size += len(text)
}
