package sitemap

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/weir/weir/internal/web/address"
	"github.com/valyala/fasthttp"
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

var origin = &address.Origin{URL: "https://example.com", Base: "/shop"}

func build(t *testing.T, addresses ...string) []File {
	t.Helper()
	b := NewBuilder([]*address.Origin{origin}, "", t.TempDir())
	for _, url := range addresses {
		b.Add([]address.Alternate{{Origin: origin, Hreflang: "en", URL: []byte(url)}}, time.Time{})
	}
	files, err := b.Files()
	if err != nil {
		t.Fatal(err)
	}
	return files[0]
}

func text(t *testing.T, f File) string {
	t.Helper()
	var ctx fasthttp.RequestCtx
	if err := NewCache().Send(&ctx, f); err != nil {
		t.Fatal(err)
	}
	return string(ctx.Response.Body())
}

func TestAnEmptySitemapIsWellFormed(t *testing.T) {
	files := build(t)
	var root struct {
		XMLName xml.Name `xml:"urlset"`
	}
	got := text(t, files[0])
	if err := xml.Unmarshal([]byte(got), &root); err != nil || len(files) != 1 || files[0].size != len(got) {
		t.Errorf("%d files, the first said to have %d bytes: %q, %v", len(files), files[0].size, got, err)
	}
}

func TestFilesAreSplitBySize(t *testing.T) {
	long := "https://example.com/" + strings.Repeat("a", 1<<20)
	files := build(t, slices.Repeat([]string{long}, 18)...) // each shows the address three times
	if len(files) != 3 || files[1].size > 50<<20 {
		t.Fatalf("%d files, want an index and two parts of at most 50 MiB", len(files))
	}
	if index := text(t, files[0]); !strings.Contains(index, "<loc>https://example.com/shop/sitemap-2.xml</loc>") {
		t.Errorf("the index is %s", index)
	}
}

func TestLargeSitemapsLeaveMemory(t *testing.T) {
	dir := t.TempDir()
	s := &spool{dir: dir}
	var files []File
	for _, fill := range "abc" {
		f, err := s.keep(bytes.Repeat([]byte{byte(fill)}, maxInMemory*2/3))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, f)
	}
	for i, f := range files {
		got, err := io.ReadAll(io.NewSectionReader(f.source, f.offset, f.length))
		if err != nil || bytes.Count(got, []byte{"abc"[i]}) != maxInMemory*2/3 {
			t.Errorf("file %d: %d bytes, error %v", i, len(got), err)
		}
	}
	if left, _ := os.ReadDir(dir); s.inMemory > maxInMemory || len(left) > 0 {
		t.Errorf("%d bytes in memory, and %v in the folder", s.inMemory, left)
	}
}

func TestClientsWithoutGzipAreBounded(t *testing.T) {
	c, large := NewCache(), build(t, strings.Repeat("a", inflatedBurst))[0]
	slow := make([]fasthttp.RequestCtx, maxInflating)
	for i := range slow {
		if err := c.Send(&slow[i], large); err != nil {
			t.Fatal(err)
		}
	}
	var plain, gzipped fasthttp.RequestCtx
	gzipped.Request.Header.Set("Accept-Encoding", "gzip")
	if refused, err := c.Send(&plain, large), c.Send(&gzipped, large); !errors.Is(refused, ErrBusy) || err != nil {
		t.Errorf("one more without gzip: %v; with it: %v", refused, err)
	}
	slow[0].Response.Reset()
	if err := c.Send(&plain, large); err != nil {
		t.Errorf("after a client has left: %v", err)
	}
}

func TestWhenTheCacheBuilds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := NewCache()
		defer c.Close()
		var builds atomic.Int64
		var failing atomic.Bool
		slowly := func(context.Context) ([][]File, error) {
			n, fails := builds.Add(1), failing.Load()
			if time.Sleep(patience * 3 / 2); fails {
				return nil, io.ErrUnexpectedEOF
			}
			return [][]File{{{size: int(n)}}}, nil
		}
		expect := func(when, version string, served, started int) {
			t.Helper()
			got := 0
			if files, err := c.Files("", version, slowly); err == nil {
				got = files[0][0].size
			}
			if synctest.Wait(); got != served || builds.Load() != int64(started) {
				t.Errorf("%s: build %d was served and %d have started, want %d and %d", when, got, builds.Load(), served, started)
			}
		}
		expect("while the first takes long", "a", 0, 1)
		expect("once it ends", "a", 1, 1)
		expect("again", "a", 1, 1)
		time.Sleep(lifetime + time.Second)
		expect("when it is old", "a", 1, 2)
		time.Sleep(2 * patience)
		expect("after the second", "a", 2, 2)
		c.Purge()
		expect("while the build after a purge takes long", "a", 2, 3)
		expect("once that ends", "a", 3, 3)
		failing.Store(true)
		expect("for a new version", "b", 3, 4)
		expect("when its build fails", "b", 3, 4)
		expect("just after that", "b", 3, 4)
	})
}
