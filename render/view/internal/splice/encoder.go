package splice

import (
	"math"
	"slices"
	"sync"
)

const (
	// A run this long is worth a block header to get back to the prepared code.
	longRun = 1024
	// The code is reviewed on samples of this much dynamic text, which lie ever farther apart.
	sample, firstGap, lastGap = 1024, 16 << 10, 64 << 10
	// A new code must promise to save this many bits: its header, the way back, and its time.
	worthwhile = 8 * 640
	// slack is the capacity that a page needs past its end, for loads of whole words at and just after it.
	slack = 16
	// maxPooled bounds the buffer that an idle encoder keeps.
	maxPooled = 16 << 20
)

// An encoder deflates one page at a time.
type encoder struct {
	matcher
	clean      bool // the matcher knows nothing of an earlier page
	dictionary *Dictionary
	size       int
	done       int   // how much of text is written
	latest     []int // where each run last appeared

	out    []byte
	cursor cursor
	code   *code
	fitted code

	counts   histogram // of the sample
	sampled  int       // how much text that is
	searched int       // how much dynamic text has been searched
	due, gap int       // after how much of it the next sample starts, and how much lies before the one after
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

func (e *encoder) release() {
	e.text, e.code, e.dictionary = bufferOf(nil), nil, nil
	if len(e.out) <= maxPooled {
		encoders.Put(e)
	}
}

// deflate returns the compressed text, which is valid until release.
func (e *encoder) deflate(d *Dictionary, p *Page) []byte {
	text, marks := p.Bytes, p.marks
	e.start(d, text, len(text)-p.static)
	for {
		n := e.countRepeats(marks)
		if n == len(marks) {
			break
		}
		first := marks[n]
		e.dynamic(marks[:n], first.at)
		e.static(d.runs[first.id])
		e.latest[first.id], marks = first.at, marks[n+1:]
	}
	e.dynamic(marks, len(text))

	// Any block may turn out to be followed by another, so an empty one ends the stream.
	const emptyLastBlock = 0b011
	e.put(e.code.literals[endOfBlock].then(newWord(emptyLastBlock, 3+7)))
	return e.out[:(e.cursor.bitsSince(bufferOf(e.out))+7)/8]
}

// countRepeats counts the marks up to the first whose run has not appeared within the window, and sets their distances.
func (e *encoder) countRepeats(marks []mark) int {
	latest := e.latest
	for i := range marks {
		m := &marks[i]
		last := &latest[m.id]
		if m.at-*last > window {
			return i
		}
		m.distance, *last = uint16(m.at-*last), m.at
	}
	return len(marks)
}

func (e *encoder) start(d *Dictionary, text []byte, dynamic int) {
	// A byte takes 16 bits at worst; the rest is for block headers.
	if size := 3*len(text) + 1024; len(e.out) < size {
		e.out = make([]byte, size+size/4)
	}
	e.latest = slices.Grow(e.latest[:0], len(d.runs))[:len(d.runs)]
	for i := range e.latest {
		e.latest[i] = -1 << 30 // out of reach, whatever offset is added
	}
	clear(text[len(text) : len(text)+slack]) // it is hashed, and equal pages must give equal bytes
	e.text, e.size, e.done, e.cursor, e.clean = bufferOf(text[:len(text)+slack]), len(text), 0, cursor{out: bufferOf(e.out)}, false
	e.dictionary, e.sampled, e.searched, e.due, e.gap = d, 0, 0, 0, firstGap
	if 8*dynamic < worthwhile { // no new code could pay
		e.due = math.MaxInt
	}
	e.openBlock(&d.code)
}

func (e *encoder) put(w word) { e.cursor = e.cursor.add(w).flush() }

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
		e.due, e.gap = 0, firstGap
	}
	start, bits, c := e.done, bufferOf(e.dictionary.bits), e.cursor
	for i := range run.steps {
		s := &run.steps[i]
		if c = c.copy(bits.from(int(s.from)), int(s.size)); s.length == 0 {
			break
		}
		at := start + int(s.at)
		if distance := at - e.latest[s.source] - int(s.offset); distance <= window {
			c = c.add(prepared.length(int(s.length))).add(prepared.distance(distance)).flush()
		} else { // the source is too far back, or not in this page
			c = prepared.writeLiterals(c, e.text, at, at+int(s.length))
		}
	}
	e.cursor, e.done = c, start+len(run.text)
}

// dynamic writes the text up to end, in which the marked runs are all repeats.
func (e *encoder) dynamic(repeats []mark, end int) {
	if len(repeats) == 0 && end-e.done < minSearch {
		e.cursor, e.done = e.code.writeLiterals(e.cursor, e.text, e.done, end), end
		return
	}
	if !e.clean {
		e.forget()
		e.clean = true
	}
	for e.done < end {
		matches, reached, used := e.find(repeats, e.done, min(e.done+batch, end), end)
		repeats = repeats[used:]
		if e.searched += reached - e.done; e.searched > e.due {
			e.review(matches, reached, end)
		}
		c, at := e.code.writeMatches(e.cursor, e.text, matches, e.done)
		e.cursor, e.done = e.code.writeLiterals(c, e.text, at, reached), reached
	}
}

// review adds the batch that reaches so far to the sample. Once that is large enough, it starts a block
// with a new code if the sample suggests that one will pay. The dynamic text in hand goes on until end.
func (e *encoder) review(matches []match, reached, end int) {
	if e.sampled == 0 {
		e.counts = histogram{}
	}
	e.counts.add(e.text, matches, e.done, reached)
	if e.sampled += reached - e.done; e.sampled < sample {
		return
	}
	share := float64(e.searched) / float64(reached)
	ahead := max(float64(end-e.done), share*float64(e.size-e.done))
	// A small sample always looks as if it had a better code.
	const noise = 100
	if (e.code.waste(&e.counts)-noise)*ahead/float64(e.sampled) > worthwhile {
		e.put(e.code.literals[endOfBlock])
		e.counts.expectFartherMatches(reached, e.size)
		e.fitted.fit(&e.counts)
		e.openBlock(&e.fitted)
	}
	e.sampled, e.due, e.gap = 0, e.searched+e.gap, min(4*e.gap, lastGap)
}
