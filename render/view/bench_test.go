package view

import (
	"bytes"
	"io"
	"testing"

	fastgzip "github.com/klauspost/compress/gzip"
)

// sizeAgainstLevel7 compares a page's gzip with level 7 of the compressor that go.mod pins, which
// is about zlib's default. What compress/flate gives changes with Go's version.
func sizeAgainstLevel7(out *Output, size int) float64 {
	var standard bytes.Buffer
	w := must(fastgzip.NewWriterLevel(&standard, 7))
	_, _ = w.Write(out.Bytes())
	w.Close()
	return float64(size) / float64(standard.Len())
}

func TestReferencePageIsSmall(t *testing.T) {
	for _, locale := range []string{"en", "de", "pl", "ar", "ja"} {
		p := referencePage(t, locale)
		render(t, p.view, p.scope, p.data)
		var out Output
		if err := p.view.Render(&out, &p.scope, p.data); err != nil {
			t.Fatal(err)
		}
		if ratio := sizeAgainstLevel7(&out, len(out.AppendGzip(nil))); ratio > 1.15 {
			t.Errorf("%s: %.2f times the size of gzip level 7", locale, ratio)
		}
	}
}

func TestBreadthPagesMatchHTMLTemplate(t *testing.T) {
	for _, p := range breadthPages(t) {
		render(t, p.view, p.scope, p.data)
	}
}

// BenchmarkPages times each page plain and in gzip. For scale, "interpreted" is html/template
// with the same functions, and "level1" is the fastest ordinary gzip of the finished page.
func BenchmarkPages(b *testing.B) {
	unfolded := referencePage(b, "en")
	unfolded.name, unfolded.scope.Links.Fixed = "reference-unfolded-links", false
	general := referencePage(b, "en")
	general.name, general.scope.Preview = "reference-general", true
	for _, p := range append([]testPage{referencePage(b, "en"), referencePage(b, "ar"), unfolded, general}, breadthPages(b)...) {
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
			b.ReportMetric(sizeAgainstLevel7(&out, len(body)), "size/level7")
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
			b.ReportMetric(sizeAgainstLevel7(&out, packed.Len()), "size/level7")
		})
		b.Run(p.name+"/interpreted", func(b *testing.B) {
			for b.Loop() {
				if err := p.view.interpret(&out, &p.scope, p.data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkCompile times the first render of the reference page after an edit to one of its messages.
func BenchmarkCompile(b *testing.B) {
	p := referencePage(b, "en")
	p.view.set.budget.limit = 1 << 60
	var out Output
	for _, encoding := range []string{"plain", "gzip"} {
		b.Run(encoding, func(b *testing.B) {
			for b.Loop() {
				p.view.locales.Clear()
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
