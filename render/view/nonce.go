package view

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// A NoncedPage is a rendered page that can be sent again with another nonce, for the cost of a copy.
// It is safe for concurrent use.
type NoncedPage struct {
	plain  []byte
	places []int // of the nonce in plain
	length int   // of the nonce

	compress   sync.Once
	gzipped    []byte // with no trailer
	gzipPlaces []int
}

// Nonced returns a copy of the page that knows where [Scope.Nonce] stands in it, or nil if it stands nowhere.
func (o *Output) Nonced() *NoncedPage {
	nonce := []byte(o.frame.env.nonce)
	p := &NoncedPage{length: len(nonce)}
	// Nobody knew the nonce before this render, so it is wherever the view put it, and nowhere else.
	for at := 0; len(nonce) > 0; at += len(nonce) {
		found := bytes.Index(o.Bytes()[at:], nonce)
		if found < 0 {
			break
		}
		at += found
		p.places = append(p.places, at)
	}
	if len(p.places) == 0 {
		return nil
	}
	p.plain = bytes.Clone(o.Bytes())
	return p
}

// Size estimates the bytes that p holds once it has been compressed.
func (p *NoncedPage) Size() int { return len(p.plain) + len(p.plain)/3 + 100*len(p.places) }

// Append appends the plain page with another nonce. It panics unless that is as long as the first.
func (p *NoncedPage) Append(dst []byte, nonce string) []byte {
	return p.patch(dst, p.plain, p.places, nonce)
}

// AppendGzip is Append in gzip. The page is compressed once, on the first call.
func (p *NoncedPage) AppendGzip(dst []byte, nonce string) []byte {
	p.compress.Do(p.deflate)
	dst = p.patch(dst, p.gzipped, p.gzipPlaces, nonce)
	end := len(dst)
	dst = append(dst, nonce...) // as bytes, without allocating
	sum, from := uint32(0), 0
	for _, at := range p.places {
		sum = crc32.Update(crc32.Update(sum, crc32.IEEETable, p.plain[from:at]), crc32.IEEETable, dst[end:])
		from = at + p.length
	}
	dst = binary.LittleEndian.AppendUint32(dst[:end], crc32.Update(sum, crc32.IEEETable, p.plain[from:]))
	return binary.LittleEndian.AppendUint32(dst, uint32(len(p.plain)))
}

func (p *NoncedPage) patch(dst, page []byte, places []int, nonce string) []byte {
	if len(nonce) != p.length {
		panic("view: the nonce is not as long as the one that the page was rendered with")
	}
	start := len(dst)
	dst = append(dst, page...)
	for _, at := range places {
		copy(dst[start+at:], nonce)
	}
	return dst
}

var deflaters = sync.Pool{New: func() any { return must(flate.NewWriter(nil, flate.DefaultCompression)) }}

// deflate puts each nonce in a stored block of its own (RFC 1951 section 3.2.4), where it can be overwritten.
// The compressor sees a filler in its place, which keeps distances right and which no other text can match.
func (p *NoncedPage) deflate() {
	out := bytes.NewBufferString("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff") // deflate; no name, time or system
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(out)
	write := func(text []byte) { // a bytes.Buffer never fails
		_, _ = w.Write(text)
		_ = w.Flush()
	}
	const notUTF8 = 0xff
	filler, unmatched := bytes.Repeat([]byte{notUTF8}, p.length), !slices.Contains(p.plain, notUTF8)
	from := 0
	for _, at := range p.places {
		write(p.plain[from:at])
		if end := out.Len(); unmatched {
			write(filler)
			out.Truncate(end)
		} else {
			w.Reset(out) // what follows then refers to nothing before it
		}
		size := uint16(p.length)
		out.Write([]byte{0, byte(size), byte(size >> 8), ^byte(size), ^byte(size >> 8)})
		p.gzipPlaces = append(p.gzipPlaces, out.Len())
		out.Write(filler)
		from = at + p.length
	}
	_, _ = w.Write(p.plain[from:])
	_ = w.Close()
	p.gzipped = bytes.Clone(out.Bytes())
}
