package splice

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
)

// A Page is text that remembers which parts of it are static runs.
type Page struct {
	// Bytes is the text. Append dynamic text to it, and leave what WriteRun wrote as it is.
	Bytes []byte

	dictionary *Dictionary
	marks      []mark
	static     int // how many of the bytes are runs
}

// A mark is an appearance of a run.
type mark struct {
	at int
	id int32

	// These count only if the run has appeared within the window, and so is no longer than that.
	length, distance uint16
}

var emptyDictionary Dictionary

// Reset empties the page, which will hold runs of d only. d may be nil.
func (p *Page) Reset(d *Dictionary) {
	p.Bytes, p.marks, p.static, p.dictionary = p.Bytes[:0], p.marks[:0], 0, d
}

// WriteRun appends a run of the page's dictionary.
func (p *Page) WriteRun(run *Run) {
	at := len(p.Bytes)
	p.marks = append(p.marks, mark{at: at, id: run.id, length: uint16(len(run.text))})
	p.static += len(run.text)
	if end := at + headSize; len(run.text) <= headSize && end <= cap(p.Bytes) {
		room := p.Bytes[at:end:end]
		p.Bytes = p.Bytes[:at+len(run.text)]
		*(*[16]byte)(room) = run.head[0]
		*(*[16]byte)(room[16:]) = run.head[1]
		return
	}
	p.Bytes = append(p.Bytes, run.text...)
}

// AppendGzip appends the page to dst as one gzip member. Equal pages give equal bytes.
func (p *Page) AppendGzip(dst []byte) []byte {
	d := p.dictionary
	if d == nil {
		d = &emptyDictionary
	}
	d.prepare.Do(d.encode)

	p.Bytes = slices.Grow(p.Bytes, slack)
	e := encoders.Get().(*encoder)
	dst = append(dst, "\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"...) // deflate; no name, time or system
	dst = append(dst, e.deflate(d, p)...)
	e.release()
	dst = binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(p.Bytes))
	return binary.LittleEndian.AppendUint32(dst, uint32(len(p.Bytes)))
}
