package splice

// firstOfThree[n] are masks that keep n of three words. Unlike branches, they cost the same whatever n is.
var firstOfThree = [4][4]word{1: {^word(0)}, 2: {^word(0), ^word(0)}, 3: {^word(0), ^word(0), ^word(0)}}

// writeLiterals writes the text between two positions.
func (code *code) writeLiterals(c cursor, text buffer, at, end int) cursor {
	for ; at < end; at += 3 {
		keep := &firstOfThree[min(end-at, 3)&3]
		c = c.add(code.literals[text.load8(at)]).add(code.literals[text.load8(at+1)] & keep[1]).add(code.literals[text.load8(at+2)] & keep[2]).flush()
	}
	return c
}

// writeMatches writes the matches and the literals before each, from a position on, and returns the end of the last.
// It uses the matches up.
func (code *code) writeMatches(c cursor, text buffer, matches []match, at int) (cursor, int) {
	literals := &code.literals
	for i := 0; i < len(matches); i++ {
		m := &matches[i]
		for ; m.start-at > 3; at += 3 {
			c = c.add(literals[text.load8(at)]).add(literals[text.load8(at+1)]).add(literals[text.load8(at+2)]).flush()
		}
		keep := &firstOfThree[(m.start-at)&3]
		c = c.add(literals[text.load8(at)] & keep[0]).add(literals[text.load8(at+1)] & keep[1]).add(literals[text.load8(at+2)] & keep[2]).flush()
		length := m.stop - m.start
		if at = m.stop; length > maxMatch { // the rest takes another turn
			length = min(maxMatch, length-minMatch)
			m.start += length
			at, i = m.start, i-1
		}
		c = c.add(code.length(length)).add(code.distance(m.distance)).flush()
	}
	return c, at
}
