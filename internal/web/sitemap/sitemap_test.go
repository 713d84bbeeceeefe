package sitemap

import (
	"bytes"
	"compress/gzip"
	"encoding/xml"
	"io"
	"strings"
	"testing"
	"time"
)

func TestNumber(t *testing.T) {
	const none = -1
	for path, want := range map[string]int{
		Path: 0, "/sitemap-12.xml": 12, "/sitemap-0.xml": none, "/sitemap--1.xml": none, "/sitemap-01.xml": none, "/sitemap-1": none, "/other.xml": none,
	} {
		if n, ok := Number(path); ok != (want != none) || ok && n != want {
			t.Errorf("%s: got %d, %t", path, n, ok)
		}
	}
}

func TestAnEmptySitemapIsWellFormed(t *testing.T) {
	files := new(Builder).Files("https://example.com")
	r, err := gzip.NewReader(bytes.NewReader(files[0].Gzip))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	var root struct {
		XMLName xml.Name `xml:"urlset"`
	}
	if err := xml.Unmarshal(text, &root); err != nil || len(files) != 1 || files[0].Size != len(text) {
		t.Errorf("%d files, the first said to have %d bytes: %q, %v", len(files), files[0].Size, text, err)
	}
}

func TestFilesAreSplitBySize(t *testing.T) {
	long := "https://example.com/" + strings.Repeat("a", 1<<20)
	var b Builder
	for range 18 { // each shows the address three times
		b.Add([]Alternate{{"en", long}}, long, time.Time{})
	}
	files := b.Files("https://example.com")
	if len(files) != 3 {
		t.Fatalf("%d files, want an index and two parts", len(files))
	}
	if files[1].Size > 50<<20 {
		t.Errorf("the first part has %d bytes", files[1].Size)
	}
}
