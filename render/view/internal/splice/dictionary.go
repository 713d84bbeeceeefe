package splice

import (
	"slices"
	"sync"
)

// A Dictionary is the static text of one kind of page. Add every run before
// compressing the first page; from then on it is safe for concurrent use.
// The zero value is empty and ready.
type Dictionary struct {
	runs    []*Run
	prepare sync.Once
	code    code
	bits    []byte // of every step
}

// A Run is a piece of static text.
type Run struct {
	text   string
	head   [2][16]byte // the start of text, in parts that Go copies without a call
	id     int32
	until  int32 // the runs from this id on cannot count on this one being in the page; 0 if all can
	looped bool
	steps  []step
}

const headSize = 2 * 16

// A step is some of a run's bits, followed by a match into an earlier run if length is not 0.
type step struct {
	from   int32 // the byte of the dictionary's bits at which they start
	size   int32 // how many they are
	at     int32 // where the match starts in this run
	source int32 // the other run
	offset int32 // where the match starts there
	length int32
}

// Add registers a run. Runs compress best when added in the order in which pages show them.
func (d *Dictionary) Add(text string) *Run {
	run := &Run{text: text, id: int32(len(d.runs))}
	n := copy(run.head[0][:], text)
	copy(run.head[1][:], text[n:])
	d.runs = append(d.runs, run)
	return run
}

// Optional calls add and notes that a page may lack the runs that it adds, so
// that later runs do not refer to them. It affects size, never correctness.
func (d *Dictionary) Optional(add func()) {
	first := len(d.runs)
	add()
	for _, run := range d.runs[first:] {
		if run.until == 0 {
			run.until = int32(len(d.runs))
		}
	}
}

// Repeated calls add and notes that the runs that it adds are in a loop, and so
// come with much dynamic text. It too affects only size.
func (d *Dictionary) Repeated(add func()) {
	first := len(d.runs)
	add()
	for _, run := range d.runs[first:] {
		run.looped = true
	}
}

// encode fits the code to the runs and turns each into steps.
func (d *Dictionary) encode() {
	tokens := tokenize(d.runs)
	var counts histogram
	total := 0
	for _, run := range tokens {
		total += len(run)
		for _, t := range run {
			if t.length == 0 {
				counts.literals[t.literal]++
				continue
			}
			counts.addLength(int(t.length), 1)
			counts.distances[distanceSymbol(int(t.distance))]++
		}
	}
	d.expectDynamicText(&counts, total)
	d.code.fit(&counts)
	d.bits = make([]byte, 0, total*(maxWord/8+1)+slack)
	for i, run := range d.runs {
		run.steps = d.steps(run, tokens[i])
	}
	d.bits = slices.Clone(d.bits[:len(d.bits)+slack])
}

// expectDynamicText adds a guess at the text between runs to a histogram of that many static tokens.
func (d *Dictionary) expectDynamicText(counts *histogram, tokens int) {
	looped := 0
	for _, run := range d.runs {
		if !run.looped || len(run.text) < minMatch {
			continue
		}
		looped++
		for length := len(run.text); length < len(run.text)+4; length++ {
			counts.addLength(length, 4)
		}
	}
	unit := uint32(1 + tokens/3000 + (looped+2)/3)
	for _, b := range []byte("0123456789012345678901234567890123456789,,..--     eeeeaaatttooiinnssrrllabcdefghijklmnopqrstuvwxyz") {
		counts.literals[b] += unit
	}
	for b := 'A'; b <= 'Z'; b++ {
		counts.literals[b] += (unit + 1) / 2
	}
	for length := 4; length <= maxMatch; length += 1 + length/8 {
		counts.addLength(length, unit)
	}
	for symbol := 10; symbol < 26; symbol++ {
		counts.distances[symbol] += 2 * unit
	}
}

// steps adds a run's tokens to the bits, which must have room for them.
func (d *Dictionary) steps(run *Run, tokens []token) (steps []step) {
	room := func() buffer { return bufferOf(d.bits[len(d.bits):cap(d.bits)]) }
	c, at := cursor{out: room()}, int32(0)
	finish := func(s step) {
		size := c.bitsSince(room())
		s.from, s.size = int32(len(d.bits)), int32(size)
		steps, d.bits = append(steps, s), d.bits[:len(d.bits)+(size+7)/8]
		c = cursor{out: room()}
	}
	for _, t := range tokens {
		switch {
		case t.length == 0:
			c = c.add(d.code.literals[t.literal]).flush()
		case t.source == run.id:
			c = c.add(d.code.length(int(t.length))).add(d.code.distance(int(t.distance))).flush()
		default:
			finish(step{at: at, source: t.source, offset: t.offset, length: int32(t.length)})
		}
		at += int32(max(t.length, 1))
	}
	finish(step{})
	return steps
}

// Size estimates the bytes that d holds once it has compressed a page.
func (d *Dictionary) Size() int {
	const code, perRun, perByte = 6 << 10, 128, 2 // a byte of text takes up to one more as bits and steps
	size := code
	for _, run := range d.runs {
		size += perRun + perByte*len(run.text)
	}
	return size
}
