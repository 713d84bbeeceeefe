package splice

import "sync"

// A Dictionary is the static text of one kind of page. Add every run before
// compressing the first page; from then on it is safe for concurrent use.
// The zero value is empty and ready.
type Dictionary struct {
	runs    []*Run
	prepare sync.Once
	code    code
}

// A Run is a piece of static text.
type Run struct {
	text   string
	head   [32]byte // the start of text, for a copy of fixed size
	id     int32
	until  int32 // the runs from this id on cannot count on this one being in the page; 0 if all can
	looped bool
	steps  []step
}

// A step is some of a run's bits, followed by a match into an earlier run if length is not 0.
type step struct {
	bits   word
	at     int32 // where the match starts in this run
	source int32 // the other run
	offset int32 // where the match starts there
	length int32
}

// Add registers a run. Runs compress best when added in the order in which pages show them.
func (d *Dictionary) Add(text string) *Run {
	run := &Run{text: text, id: int32(len(d.runs))}
	copy(run.head[:], text)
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
			counts.lengths[t.length-minMatch]++
			counts.distances[classOf(int(t.distance)).symbol]++
		}
	}
	d.expectDynamicText(&counts, total)
	d.code.fit(&counts)
	for i, run := range d.runs {
		run.steps = d.steps(run, tokens[i])
	}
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
			counts.lengths[min(length, maxMatch)-minMatch] += 4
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
		counts.lengths[length-minMatch] += unit
	}
	for symbol := 10; symbol < 26; symbol++ {
		counts.distances[symbol] += 2 * unit
	}
}

func (d *Dictionary) steps(run *Run, tokens []token) []step {
	var steps []step
	var pending word
	at := int32(0)
	for _, t := range tokens {
		var next word
		switch {
		case t.length == 0:
			next = d.code.literals[t.literal]
		case t.source == run.id:
			next = d.code.lengths[t.length-minMatch].then(d.code.distance(int(t.distance)))
		default:
			steps = append(steps, step{pending, at, t.source, t.offset, int32(t.length)})
			pending = 0
		}
		if pending.size()+next.size() > maxWord {
			steps = append(steps, step{bits: pending})
			pending = 0
		}
		pending = pending.then(next)
		at += int32(max(t.length, 1))
	}
	return append(steps, step{bits: pending})
}

// Size estimates the bytes that d holds once it has compressed a page.
func (d *Dictionary) Size() int {
	const code, perRun, perByte = 5 << 10, 128, 4 // a byte of text takes about three more as steps
	size := code
	for _, run := range d.runs {
		size += perRun + perByte*len(run.text)
	}
	return size
}
