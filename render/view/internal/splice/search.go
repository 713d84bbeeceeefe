package splice

import "math/bits"

const (
	sequenceBits = 14
	sequelBits   = 12
	// sequence is how many bytes are hashed; shorter matches in dynamic text barely pay.
	sequence = 5
	// minSearch is the shortest dynamic text that is searched. Shorter values
	// mostly repeat after the same run, which repeat finds.
	minSearch = 10
)

// dynamic writes the text up to end, in which the marked runs are all repeats.
func (e *encoder) dynamic(repeats []mark, end int) {
	for _, m := range repeats {
		if m.at-e.done >= minSearch {
			e.searchLong(m.at, end)
		}
		// An earlier match may have run on over the run.
		if before := e.done; m.at+int(m.length) >= max(m.at, before)+minMatch {
			e.repeat(m, end)
			e.account(before, end)
		}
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
	const unused = 64 - 8*sequence
	text, base := e.text, e.base
	for at := e.done; at+sequence <= to; {
		next := load64(text, at) << unused
		slot := &e.sequences[hash(next, sequenceBits)]
		distance := at + base - int(*slot)
		*slot = uint32(at + base)
		if uint(distance-1) >= window || load64(text, at-distance)<<unused != next {
			at += 1 + (at-e.done)>>5 // hurry through text that does not match
			continue
		}
		e.match(at, extend(text, at+sequence, distance, end), distance)
		if at = e.done; at+sequence <= end {
			e.sequences[hash(load64(text, at-2)<<unused, sequenceBits)] = uint32(at - 2 + base)
		}
	}
}

// extend returns how far, up to end, the text from at on repeats what lies distance before it.
func extend(text []byte, at, distance, end int) int {
	for ; at < end; at += 8 {
		if diff := load64(text, at) ^ load64(text, at-distance); diff != 0 {
			return min(at+bits.TrailingZeros64(diff)>>3, end)
		}
	}
	return end
}

// repeat writes a run as a match against an earlier appearance: one that was
// followed by the same dynamic text, as in a column with few values, or else the latest.
func (e *encoder) repeat(m mark, end int) {
	text, runEnd, distance := e.text, m.at+int(m.length), int(m.distance)
	stop := extend(text, runEnd, distance, end)
	if runEnd+4 <= end {
		// The entry names the run, so that the run's own text needs no comparing.
		slot := &e.sequels[hash(uint64(load32(text, runEnd))|uint64(m.id)<<32, sequelBits)]
		other, id := m.at+e.base-int(slot.at), slot.id
		*slot = sequel{uint32(m.at + e.base), m.id}
		if other != distance && uint(other-1) < window && id == m.id {
			// A longer distance costs about as much as two more bytes save.
			if otherStop := extend(text, runEnd, other, end); otherStop > stop+2 {
				stop, distance = otherStop, other
			}
		}
	}
	e.match(max(m.at, e.done), stop, distance)
}

// A sequel is an appearance of a run, filed under the bytes that followed it.
type sequel struct {
	at uint32
	id int32
}

// match writes the literals before at, then text[at:stop] as a copy from distance back.
func (e *encoder) match(at, stop, distance int) {
	// The match may well start earlier.
	for text := e.text; at > e.done && at-distance >= 8; {
		same := bits.LeadingZeros64(load64(text, at-8)^load64(text, at-8-distance)) >> 3
		if at = max(at-same, e.done); same < 8 {
			break
		}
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
