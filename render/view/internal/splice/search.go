package splice

import "math/bits"

const (
	// batch is how much dynamic text is searched before it is written. Doing the two apart keeps
	// each loop in registers, and lets a review see text before choosing its code.
	batch = 2048
	// The tables fit a first-level cache beside the window. Twice the sequences shrink a table of 1,000 rows by 0.3%.
	sequenceBits, followerBits = 13, 9
	// sequence is how many bytes are hashed; shorter matches in dynamic text barely pay.
	sequence = 5
	// minSearch is the shortest dynamic text that is searched. Shorter values
	// mostly repeat after the same run, which findAll sees.
	minSearch = 10
)

// A match says that text[start:stop] repeats what lies distance before it.
type match struct{ start, stop, distance int }

// A follower is an appearance of a run, filed under the bytes that followed it.
type follower struct {
	at uint32
	id int32 // plus one, so that an empty entry names no run
}

// A matcher finds the matches in the dynamic text of one page.
type matcher struct {
	text    buffer
	matches [batch / 2]match // of this batch, in which each starts at least minMatch after the last
	found   int

	// sequences holds positions modulo 65536, which may be stale: the text itself confirms a match.
	sequences [1 << sequenceBits]uint16
	followers [1 << followerBits]follower
}

// forget keeps one page from learning anything of the one before.
func (m *matcher) forget() {
	clear(m.sequences[:])
	clear(m.followers[:])
}

func (m *matcher) add(start, stop, distance int) {
	m.matches[uint(m.found)%uint(len(m.matches))] = match{start, stop, distance}
	m.found++
}

// findAll finds the matches that start between done and pause, any of which may run on until end.
// It returns how far they reach, and how many of the repeated runs it has dealt with.
func (m *matcher) findAll(repeats []mark, done, pause, end int) (reached, used int) {
	text := m.text
	for m.found = 0; used < len(repeats) && repeats[used].at < pause; used++ {
		run := &repeats[used]
		if run.length < minMatch {
			continue
		}
		if run.at-done >= minSearch {
			done = m.search(done, run.at, end)
		}
		start, runEnd := max(run.at, done), run.at+int(run.length)
		if runEnd-start < minMatch { // an earlier match has run on over the run
			continue
		}
		// The run matches its latest appearance, or one that had the same text after it, as in a column with few values.
		distance := int(run.distance)
		stop := extend(text, runEnd, distance, end)
		slot := &m.followers[hash(text.load64(runEnd)<<32|uint64(uint32(run.id)), followerBits)]
		other, id := run.at-int(slot.at), slot.id
		*slot = follower{uint32(run.at), run.id + 1}
		if id == run.id+1 && other != distance && other <= window {
			// A longer distance costs about as much as two more bytes save.
			if otherStop := extend(text, runEnd, other, end); otherStop > stop+2 {
				stop, distance = otherStop, other
			}
		}
		m.add(extendBack(text, start, distance, done), stop, distance)
		done = stop
	}
	if pause-done >= sequence {
		done = m.search(done, pause, end)
	}
	return max(done, pause), used
}

// search finds the matches that lie between done and to, and returns the end of the last.
func (m *matcher) search(done, to, end int) int {
	const unused = 64 - 8*sequence
	text := m.text
	for at, misses := done, 0; at <= to-sequence; {
		next := text.load64(at)
		slot := &m.sequences[hash(next<<unused, sequenceBits)]
		distance := int(uint16(at) - *slot)
		*slot = uint16(at)
		if (text.load64(at-distance)^next)<<unused != 0 || uint(distance-1) >= window {
			at += 1 + misses>>5 // hurry through text that does not match
			misses++
			continue
		}
		stop := extend(text, at+sequence, distance, end)
		m.add(extendBack(text, at, distance, done), stop, distance)
		m.sequences[hash(text.load64(stop-2)<<unused, sequenceBits)] = uint16(stop - 2)
		at, done, misses = stop, stop, 0
	}
	return done
}

// extend returns how far, up to end, the text from at on repeats what lies distance before it.
func extend(text buffer, at, distance, end int) int {
	for {
		if diff := text.load64(at) ^ text.load64(at-distance); diff != 0 || at+8 >= end {
			return min(at+bits.TrailingZeros64(diff)>>3, end)
		}
		at += 8
	}
}

// extendBack returns where, from done on and at most eight bytes earlier, a match that is known from at on starts.
func extendBack(text buffer, at, distance, done int) int {
	if at-distance < 8 {
		return at
	}
	return max(at-bits.LeadingZeros64(text.load64(at-8)^text.load64(at-8-distance))>>3, done)
}
