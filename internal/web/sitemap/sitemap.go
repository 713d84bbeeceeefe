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
	root  string // the origin with its base path
	files []File
	open  *writer
}

// NewBuilder returns a builder for origins. local stands in for one that has no URL.
// Large sitemaps go to a temporary file in dir, or in the system's folder for those if dir is empty.
func NewBuilder(origins []*address.Origin, local, dir string) *Builder {
	b := &Builder{spool: &spool{dir: dir}}
	for _, o := range origins {
		b.origins = append(b.origins, originFiles{root: cmp.Or(o.URL, local) + o.Base})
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
		b.entry = append(append(append(append(b.entry[:0], "<url><loc>"...), html.EscapeString(a.URL)...), b.shared...), "</url>\n"...)
		o := &b.origins[a.Origin.Index]
		if o.open != nil && (o.open.urls == maxURLs || o.open.size+len(b.entry) > maxBytes) {
			b.closeFile(o)
		}
		o.file().write(b.entry)
		o.open.urls++
	}
}

func (b *Builder) link(hreflang, url string) {
	b.shared = append(append(append(b.shared, `<xhtml:link rel="alternate" hreflang="`...), hreflang...), `" href="`...)
	b.shared = append(append(b.shared, html.EscapeString(url)...), `"/>`...)
}

func (o *originFiles) file() *writer {
	if o.open == nil {
		o.open = newWriter(`<urlset ` + namespace + ` xmlns:xhtml="http://www.w3.org/1999/xhtml">`)
	}
	return o.open
}

func (b *Builder) closeFile(o *originFiles) {
	o.files, o.open = append(o.files, b.finish(o.file(), "</urlset>")), nil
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
		if b.closeFile(o); len(o.files) > 1 {
			index := newWriter("<sitemapindex " + namespace + ">")
			for n := range o.files {
				index.write(fmt.Appendf(nil, "<sitemap><loc>%s</loc></sitemap>\n", html.EscapeString(o.root+partPath(n+1))))
			}
			o.files = append([]File{b.finish(index, "</sitemapindex>")}, o.files...)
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

func newWriter(root string) *writer {
	w := &writer{}
	w.gzip = gzip.NewWriter(&w.out)
	w.write([]byte(prolog + root + "\n"))
	return w
}

func (w *writer) write(text []byte) {
	_, _ = w.gzip.Write(text)
	w.size += len(text)
}
