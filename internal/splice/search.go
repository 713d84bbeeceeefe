package splice

const (
	sequenceBits = 13
	sequelBits   = 11
)

// dynamic writes the text up to end, in which the marked runs are all repeats.
func (e *encoder) dynamic(repeats []mark, end int) {
	for _, m := range repeats {
		runEnd := m.at + len(e.dictionary.runs[m.id].text)
		if runEnd < max(m.at, e.done)+minMatch {
			continue // too short, or an earlier match ran on over it
		}
		before := e.done
		if m.at-e.done >= 4 {
			e.searchLong(m.at, end)
			before = e.done
		}
		if runEnd >= e.done+minMatch {
			e.repeat(m, runEnd, end)
		}
		e.account(before, end)
	}
	e.searchLong(end, end)
	before := e.done
	e.literals(end)
	e.account(before, end)
}

// account notes that the text from a position on has been searched, and reviews the code when that is due.
func (e *encoder) account(from, end int) {
	if e.searched += e.done - from; e.searched >= e.interval {
		e.review(end)
	}
}

// searchLong is search with pauses for reviews.
func (e *encoder) searchLong(to, end int) {
	for {
		before, pause := e.done, e.done+firstReview
		e.search(min(pause, to), end)
		if pause < to {
			e.literals(max(pause, e.done))
		}
		e.account(before, end)
		if pause >= to {
			return
		}
	}
}

// search writes the matches that start before to, and the literals before
// each. A match may run on until end.
func (e *encoder) search(to, end int) {
	text, base := e.text[:end], e.base
	for at := e.done; at+4 <= to; {
		sequence := load32(text, at)
		slot := &e.sequences[hash(sequence, sequenceBits)]
		from := int(*slot) - base
		*slot = uint32(at + base)
		if uint(at-from-1) >= window || load32(text, from) != sequence {
			at += 1 + (at-e.done)>>5 // hurry through text that does not match
			continue
		}
		e.match(at, at+4+commonPrefix(text[at+4:], text[from+4:]), at-from)
		at = e.done
	}
}

// repeat writes a run as a match against an earlier appearance: the latest, or
// one that was followed by the same dynamic text, as in a column with few values.
func (e *encoder) repeat(m mark, runEnd, end int) {
	text := e.text[:end]
	at, distance := max(m.at, e.done), int(m.distance)
	stop := runEnd + commonPrefix(text[runEnd:], text[runEnd-distance:])
	if runEnd+4 <= end {
		slot := &e.sequels[hash(load32(text, runEnd)+uint32(m.id)*0x10001001, sequelBits)]
		other := m.at + e.base - int(*slot)
		*slot = uint32(m.at + e.base)
		if other != distance && uint(other-1) < window {
			// A longer distance costs about as much as two more bytes save.
			if otherStop := at + commonPrefix(text[at:], text[at-other:]); otherStop > stop+2 {
				stop, distance = otherStop, other
			}
		}
	}
	e.match(at, stop, distance)
}

// match writes the literals before at, then text[at:stop] as a copy from distance back.
func (e *encoder) match(at, stop, distance int) {
	text := e.text
	for at > e.done && at > distance && text[at-1] == text[at-1-distance] {
		at--
	}
	if at > e.done {
		e.literals(at)
	}
	symbol, extra := distanceSymbol(distance)
	back := e.code.distances[symbol].then(extra)
	for left := stop - at; left > 0; {
		length := left
		if left > maxMatch {
			length = min(maxMatch, left-minMatch)
		}
		e.counts.lengths[uint8(length-minMatch)]++
		e.counts.distances[symbol]++
		e.cursor = e.cursor.put(e.out, e.code.lengths[uint8(length-minMatch)].then(back))
		left -= length
	}
	e.done = stop
}

// literals writes the text up to end byte by byte.
func (e *encoder) literals(end int) {
	text, out, c := e.text[e.done:end], e.out, e.cursor
	codes, counts := &e.code.literals, &e.counts.literals
	for ; len(text) >= 3; text = text[3:] {
		counts[text[0]]++
		counts[text[1]]++
		counts[text[2]]++
		c = c.put(out, codes[text[0]].then(codes[text[1]]).then(codes[text[2]]))
	}
	for _, b := range text {
		counts[b]++
		c = c.put(out, codes[b])
	}
	e.cursor, e.done = c, end
}
