package splice

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
)

// decode reads exactly one gzip member with the standard library, which also checks its CRC and length.
func decode(t *testing.T, packed []byte) []byte {
	t.Helper()
	source := bytes.NewReader(packed)
	r, err := gzip.NewReader(source)
	if err != nil {
		t.Fatal(err)
	}
	r.Multistream(false)
	plain, err := io.ReadAll(r)
	if err != nil || source.Len() > 0 {
		t.Fatalf("decoding: %v, with %d bytes left over", err, source.Len())
	}
	return plain
}

var vocabulary = strings.Fields(`<div <a </a> </div> class="card" href="/en/ the a of river weir price 12 2027 € żaba مرحبا 日本語 " > , .`)

// randomText is prose, noise or repetition, with lengths around the format's limits.
func randomText(r *rand.Rand) []byte {
	size := r.IntN([]int{3, 8, 8, 40, 40, 40, 300, 300, 3000}[r.IntN(9)])
	if r.IntN(150) == 0 {
		size = window - 300 + r.IntN(600)
	}
	var text []byte
	for kind := r.IntN(8); len(text) < size; {
		switch kind {
		case 0:
			text = append(text, byte(r.Uint32()))
		case 1:
			text = append(text, 'x')
		case 2: // steeply skewed, for deep Huffman trees
			text = append(text, byte(128+r.ExpFloat64()*1.5))
		default:
			text = append(text, vocabulary[r.IntN(len(vocabulary))]...)
		}
	}
	return text[:size]
}

func checkRoundTrip(t *testing.T, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 0))
	var d Dictionary
	for range r.IntN(20) {
		add := func() { d.Add(string(randomText(r))) }
		if r.IntN(4) == 0 {
			d.Optional(add)
		} else {
			add()
		}
	}
	var page Page
	for range 3 {
		page.Reset(&d)
		for next := 0; next < len(d.runs); next++ {
			if r.IntN(6) == 0 {
				next = r.IntN(len(d.runs)) // a loop or a skipped branch
			}
			page.WriteRun(d.runs[next])
			if r.IntN(4) > 0 {
				page.Bytes = append(page.Bytes, randomText(r)...)
			}
		}
		packed := page.AppendGzip([]byte("kept"))
		if !bytes.Equal(decode(t, bytes.TrimPrefix(packed, []byte("kept"))), page.Bytes) {
			t.Fatalf("seed %d: the page decodes to other text", seed)
		}
		if !bytes.Equal(page.AppendGzip([]byte("kept")), packed) {
			t.Fatalf("seed %d: the same page compressed to other bytes", seed)
		}
	}
}

func TestRandomPagesDecode(t *testing.T) {
	for seed := range uint64(300) {
		checkRoundTrip(t, seed)
	}
}

func FuzzRandomPagesDecode(f *testing.F) {
	f.Add(uint64(0))
	f.Fuzz(checkRoundTrip)
}

func TestMatchesAtTheEdgeOfTheWindow(t *testing.T) {
	var d Dictionary
	first, second := d.Add("a heading that comes twice"), d.Add("<b>a heading that comes twice</b>")
	var page Page
	for gap := window - 40; gap < window+4; gap++ {
		for _, last := range []*Run{first, second} {
			page.Reset(&d)
			page.WriteRun(first)
			page.Bytes = append(page.Bytes, strings.Repeat("a", gap)...)
			page.WriteRun(last)
			if !bytes.Equal(decode(t, page.AppendGzip(nil)), page.Bytes) {
				t.Fatalf("a gap of %d decodes to other text", gap)
			}
		}
	}
}

func TestSizeIsNearTheStandardLibrarys(t *testing.T) {
	var d Dictionary
	row, cell := d.Add("</td></tr>\n<tr><td class=\"id\">"), d.Add(`</td><td class="state">`)
	var r *rand.Rand
	pages := map[string]func(*Page){
		"table": func(p *Page) {
			for i := range 1000 {
				p.WriteRun(row)
				p.Bytes = fmt.Append(p.Bytes, i*37)
				p.WriteRun(cell)
				p.Bytes = append(p.Bytes, []string{"shipped", "pending", "returned"}[r.IntN(3)]...)
			}
		},
		"another script": func(p *Page) {
			for range 20000 {
				p.Bytes = append(p.Bytes, string(rune('一'+r.IntN(2000)))...)
			}
		},
		"noise": func(p *Page) {
			for range 50000 {
				p.Bytes = append(p.Bytes, byte(r.Uint32()))
			}
		},
	}
	// What Go 1.26 gives at level 6, with zlib's algorithm. Later versions of compress/flate give other sizes.
	level6 := map[string]int{"another script": 37234, "noise": 50043, "table": 4201}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		var page Page
		page.Reset(&d)
		r = rand.New(rand.NewPCG(1, 0))
		pages[name](&page)
		if got := len(page.AppendGzip(nil)); got > level6[name]*115/100 {
			t.Errorf("%s: %d bytes, against %d at level 6", name, got, level6[name])
		}
	}
}

func TestConcurrentFirstUse(t *testing.T) {
	var d Dictionary
	run := d.Add(strings.Repeat("<p>static text</p>", 50))
	packed := make([][]byte, 8)
	var wg sync.WaitGroup
	for i := range packed {
		wg.Go(func() {
			var page Page
			page.Reset(&d)
			page.WriteRun(run)
			page.Bytes = fmt.Append(page.Bytes, i)
			packed[i] = page.AppendGzip(nil)
		})
	}
	wg.Wait()
	for i := range packed {
		if string(decode(t, packed[i])) != fmt.Sprint(run.text, i) {
			t.Errorf("page %d decodes to other text", i)
		}
	}
}

func TestZeroPage(t *testing.T) {
	if got := decode(t, new(Page).AppendGzip(nil)); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}
