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
func (code *code) writeMatches(c cursor, text buffer, matches []match, at int) (cursor, int) {
	literals := &code.literals
	for _, m := range matches {
		for ; m.start-at > 3; at += 3 {
			c = c.add(literals[text.load8(at)]).add(literals[text.load8(at+1)]).add(literals[text.load8(at+2)]).flush()
		}
		keep := &firstOfThree[(m.start-at)&3]
		c = c.add(literals[text.load8(at)] & keep[0]).add(literals[text.load8(at+1)] & keep[1]).add(literals[text.load8(at+2)] & keep[2])
		length, back := m.stop-m.start, code.distance(m.distance)
		for length > maxMatch {
			part := min(maxMatch, length-minMatch)
			c, length = c.flush().add(code.length(part)).add(back), length-part
		}
		last := code.length(length)
		if !c.holds(last + back) { // it nearly always does
			c = c.flush()
		}
		c, at = c.add(last).add(back).flush(), m.stop
	}
	return c, at
}
