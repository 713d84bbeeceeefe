package sitemap

import (
	"bytes"
	"fmt"
	"html"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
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

// Number returns which file of Files a request path names: 0 for Path, n for /sitemap-n.xml.
func Number(path string) (int, bool) {
	rest, ok := strings.CutPrefix(path, "/sitemap-")
	if !ok {
		return 0, path == Path
	}
	n, err := strconv.Atoi(strings.TrimSuffix(rest, ".xml"))
	return n, err == nil && n > 0 && path == partPath(n)
}

func partPath(n int) string { return "/sitemap-" + strconv.Itoa(n) + ".xml" }

// Alternate is a page's absolute address in one language.
type Alternate struct{ Tag, URL string }

// File is one sitemap file. It is kept compressed, since its text is some thirty times as large.
type File struct {
	Gzip []byte
	Size int // of the text
}

// Builder collects pages. The zero value is empty.
type Builder struct {
	files   []File
	current *writer
	urls    int
}

// Add lists a page in each of its languages. fallback is its x-default; modified may be zero.
func (b *Builder) Add(alternates []Alternate, fallback string, modified time.Time) {
	var shared strings.Builder
	if !modified.IsZero() {
		shared.WriteString("<lastmod>" + modified.UTC().Format(time.RFC3339) + "</lastmod>")
	}
	link := func(tag, url string) {
		shared.WriteString(`<xhtml:link rel="alternate" hreflang="` + tag + `" href="` + html.EscapeString(url) + `"/>`)
	}
	for _, a := range alternates {
		link(a.Tag, a.URL)
	}
	link("x-default", fallback)
	for _, a := range alternates {
		b.addURL("<url><loc>" + html.EscapeString(a.URL) + "</loc>" + shared.String() + "</url>\n")
	}
}

func (b *Builder) addURL(element string) {
	if b.current != nil && (b.urls == maxURLs || b.current.size+len(element) > maxBytes) {
		b.closeFile()
	}
	if b.current == nil {
		b.openFile()
	}
	b.current.write(element)
	b.urls++
}

func (b *Builder) openFile() {
	b.current, b.urls = newWriter(`<urlset `+namespace+` xmlns:xhtml="http://www.w3.org/1999/xhtml">`), 0
}

func (b *Builder) closeFile() {
	b.files, b.current = append(b.files, b.current.finish("</urlset>")), nil
}

// Files returns the one sitemap, or an index followed by its parts, which are served at origin.
func (b *Builder) Files(origin string) []File {
	if b.current == nil {
		b.openFile()
	}
	if b.closeFile(); len(b.files) == 1 {
		return b.files
	}
	index := newWriter("<sitemapindex " + namespace + ">")
	for i := range b.files {
		index.write(fmt.Sprintf("<sitemap><loc>%s</loc></sitemap>\n", html.EscapeString(origin+partPath(i+1))))
	}
	return append([]File{index.finish("</sitemapindex>")}, b.files...)
}

// writer compresses into memory, which cannot fail.
type writer struct {
	out  bytes.Buffer
	gzip *gzip.Writer
	size int
}

func newWriter(root string) *writer {
	w := &writer{}
	w.gzip = gzip.NewWriter(&w.out)
	w.write(prolog + root + "\n")
	return w
}

func (w *writer) write(text string) {
	_, _ = w.gzip.Write([]byte(text))
	w.size += len(text)
}

func (w *writer) finish(end string) File {
	w.write(end + "\n")
	_ = w.gzip.Close()
	return File{Gzip: w.out.Bytes(), Size: w.size}
}
