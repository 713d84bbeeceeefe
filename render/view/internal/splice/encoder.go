package splice

import (
	"slices"
	"sync"
)

const (
	// A run this long is worth a block header to get back to the prepared code.
	longRun = 1024
	// The code is reviewed after this much dynamic text, then ever less often.
	firstReview, lastReview = 1024, 64 << 10
	// A new code must promise to save this many bits: its header, the way back, and its time.
	worthwhile = 8 * 640
	// slack is the capacity that a page needs past its end, for loads of whole words.
	slack = 8
	// maxPooled bounds the buffer that an idle encoder keeps.
	maxPooled = 16 << 20
)

// An encoder deflates one page at a time.
type encoder struct {
	dictionary *Dictionary
	text       []byte // and slack
	size       int
	done       int   // how much of text is written
	latest     []int // where each run last appeared

	out    []byte
	cursor cursor
	code   *code
	fitted code

	counts   histogram // of the text searched since the last review
	searched int       // how much that is
	reviewed int       // how much was searched before it
	interval int

	// The tables hold positions plus base, which grows so that a page never sees an earlier one's.
	base      int
	sequences [1 << sequenceBits]uint32
	sequels   [1 << sequelBits]sequel
}

var encoders = sync.Pool{New: func() any { return &encoder{base: window + 1} }}

func (e *encoder) release() {
	e.dictionary, e.text, e.code = nil, nil, nil
	if len(e.out) <= maxPooled {
		encoders.Put(e)
	}
}

// deflate returns the compressed text, which is valid until release.
func (e *encoder) deflate(d *Dictionary, text []byte, marks []mark) []byte {
	e.start(d, text)
	repeats := 0 // marks[repeats:i] wait to be written with the dynamic text around them
	for i := range marks {
		m := &marks[i]
		run := d.runs[m.id]
		if distance := m.at - e.latest[m.id]; distance <= window {
			m.distance, m.length = uint16(distance), uint16(len(run.text))
		} else {
			e.dynamic(marks[repeats:i], m.at)
			e.static(run)
			repeats = i + 1
		}
		e.latest[m.id] = m.at
	}
	e.dynamic(marks[repeats:], len(text))

	// Any block may turn out to be followed by another, so an empty one ends the stream.
	const emptyLastBlock = 0b011
	e.put(e.code.literals[endOfBlock].then(newWord(emptyLastBlock, 3+7)))
	e.base += len(text) + window + 1
	return e.out[:e.cursor.at+int(e.cursor.size+7)/8]
}

func (e *encoder) start(d *Dictionary, text []byte) {
	// A byte takes 16 bits at worst; the rest is for block headers.
	if size := 3*len(text) + 1024; len(e.out) < size {
		e.out = make([]byte, size+size/4)
	}
	if e.base+len(text) >= 1<<30 {
		clear(e.sequences[:])
		clear(e.sequels[:])
		e.base = window + 1
	}
	e.latest = slices.Grow(e.latest[:0], len(d.runs))[:len(d.runs)]
	for i := range e.latest {
		e.latest[i] = -1 << 30 // out of reach, whatever offset is added
	}
	e.dictionary, e.text, e.size, e.done, e.cursor = d, text[:len(text)+slack], len(text), 0, cursor{}
	e.counts, e.searched, e.reviewed, e.interval = histogram{}, 0, 0, firstReview
	e.openBlock(&d.code)
}

func (e *encoder) put(w word) { e.cursor = e.cursor.put(e.out, w) }

func (e *encoder) openBlock(c *code) {
	e.code = c
	for _, w := range c.header {
		e.put(w)
	}
}

// static writes a run that has not appeared within the window.
func (e *encoder) static(run *Run) {
	prepared := &e.dictionary.code
	if e.code != prepared {
		if len(run.text) < longRun {
			e.dynamic(nil, e.done+len(run.text))
			return
		}
		e.put(e.code.literals[endOfBlock])
		e.openBlock(prepared)
		e.interval = firstReview
	}
	start, out, c := e.done, e.out, e.cursor
	for i := range run.steps {
		s := &run.steps[i]
		c = c.put(out, s.bits)
		if s.length == 0 {
			continue
		}
		at := start + int(s.at)
		if distance := at - e.latest[s.source] - int(s.offset); distance <= window {
			symbol, extra := distanceSymbol(distance)
			c = c.put(out, prepared.lengths[uint8(s.length-minMatch)].then(prepared.distances[symbol].then(extra)))
			continue
		}
		// The source is too far back, or not in this page.
		for _, b := range e.text[at : at+int(s.length)] {
			c = c.put(out, prepared.literals[b])
		}
	}
	e.cursor, e.done = c, start+len(run.text)
}

// review starts a block with a new code if the text searched lately suggests
// that it will pay. The dynamic text in hand goes on until end.
func (e *encoder) review(end int) {
	e.reviewed += e.searched
	share := float64(e.reviewed) / float64(e.done)
	ahead := max(float64(end-e.done), share*float64(e.size-e.done))
	// A small sample always looks as if it had a better code.
	const noise = 100
	if (e.code.waste(&e.counts)-noise)*ahead/float64(e.searched) > worthwhile {
		e.put(e.code.literals[endOfBlock])
		e.counts.expectFartherMatches(e.done, e.size)
		e.fitted.fit(&e.counts)
		e.openBlock(&e.fitted)
	}
	e.counts, e.searched, e.interval = histogram{}, 0, min(4*e.interval, lastReview)
}
