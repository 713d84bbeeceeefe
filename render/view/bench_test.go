package view

import (
	"bytes"
	"compress/gzip"
	"io"
	"testing"

	fastgzip "github.com/klauspost/compress/gzip"
)

// sizeAgainstLevel6 compares a page's gzip with the standard library's default.
func sizeAgainstLevel6(out *Output, size int) float64 {
	var standard bytes.Buffer
	w := gzip.NewWriter(&standard)
	_, _ = w.Write(out.Bytes())
	w.Close()
	return float64(size) / float64(standard.Len())
}

func TestReferencePageIsSmallAndAllocatesNothing(t *testing.T) {
	for _, locale := range []string{"en", "de", "pl", "ar", "ja"} {
		p := referencePage(t, locale)
		render(t, p.view, p.scope, p.data)
		var out Output
		// The count is the whole process's, so it takes many runs to average out other goroutines.
		if n := testing.AllocsPerRun(200, func() { _ = p.view.Render(&out, &p.scope, p.data) }); n > 0 {
			t.Errorf("%s: %v allocations", locale, n)
		}
		if ratio := sizeAgainstLevel6(&out, len(out.AppendGzip(nil))); ratio > 1.15 {
			t.Errorf("%s: %.2f times the size of gzip level 6", locale, ratio)
		}
	}
}

func TestBreadthPagesMatchHTMLTemplate(t *testing.T) {
	for _, p := range breadthPages(t) {
		render(t, p.view, p.scope, p.data)
	}
}

// BenchmarkPages times each page plain and in gzip. For scale, "stock" is html/template
// with the same functions, and "level1" is the fastest ordinary gzip of the finished page.
func BenchmarkPages(b *testing.B) {
	unfolded := referencePage(b, "en")
	unfolded.name, unfolded.scope.Links.Fixed = "reference-unfolded-links", false
	for _, p := range append([]testPage{referencePage(b, "en"), referencePage(b, "ar"), unfolded}, breadthPages(b)...) {
		var out Output
		var body []byte
		render := func(b *testing.B) {
			if err := p.view.Render(&out, &p.scope, p.data); err != nil {
				b.Fatal(err)
			}
		}
		b.Run(p.name+"/plain", func(b *testing.B) {
			render(b)
			for b.Loop() {
				render(b)
				body = out.AppendTo(body[:0])
			}
			b.ReportMetric(float64(len(body)), "bytes")
		})
		b.Run(p.name+"/gzip", func(b *testing.B) {
			render(b)
			body = out.AppendGzip(body[:0])
			for b.Loop() {
				render(b)
				body = out.AppendGzip(body[:0])
			}
			b.ReportMetric(sizeAgainstLevel6(&out, len(body)), "size/level6")
		})
		b.Run(p.name+"/level1", func(b *testing.B) {
			render(b)
			var packed bytes.Buffer
			w := must(fastgzip.NewWriterLevel(io.Discard, fastgzip.BestSpeed))
			for b.Loop() {
				packed.Reset()
				w.Reset(&packed)
				_, _ = w.Write(out.Bytes())
				w.Close()
			}
			b.ReportMetric(sizeAgainstLevel6(&out, packed.Len()), "size/level6")
		})
		b.Run(p.name+"/stock", func(b *testing.B) {
			for b.Loop() {
				if err := p.view.renderStock(&out, &p.scope, p.data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkCompile times the first render of the reference page after an edit to one of its messages.
func BenchmarkCompile(b *testing.B) {
	p := referencePage(b, "en")
	p.scope.Preview = true
	var out Output
	for _, encoding := range []string{"plain", "gzip"} {
		b.Run(encoding, func(b *testing.B) {
			for b.Loop() {
				if err := p.view.Render(&out, &p.scope, p.data); err != nil {
					b.Fatal(err)
				}
				if encoding == "gzip" {
					out.AppendGzip(nil)
				}
			}
		})
	}
}
