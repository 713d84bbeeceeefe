package splice

import (
	"math"
	"math/bits"
)

const (
	// batch is how much dynamic text is searched before it is written. Doing the two apart keeps
	// each loop in registers, and lets a review see text before choosing its code.
	batch = 2048
	// Half the sequences would grow a table of 1,000 rows by 1%, and long prose by 4%.
	sequenceBits, followerBits = 13, 9
	// sequence is how many bytes are hashed; shorter matches in dynamic text barely pay.
	sequence = 5
	// minSearch is the shortest dynamic text that is searched. Shorter values
	// mostly repeat after the same run, which repeat sees.
	minSearch = 10
	// stretch is how many pairs of positions one scan takes. Any that a long match turns out to cover are wasted.
	stretch = 32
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
	text      buffer
	end       int // of the dynamic text in hand
	found     int
	distances [stretch]uint32  // of the last scan
	matches   [batch / 2]match // of this batch, in which each starts at least minMatch after the last

	// sequences holds positions, each added to more bits of its hash. The difference
	// of two entries is then their distance if they have the same text, and else very likely huge.
	sequences [1 << sequenceBits]uint32
	followers [1 << followerBits]follower
}

// forget keeps one page from learning anything of the one before.
func (m *matcher) forget() {
	clear(m.sequences[:])
	clear(m.followers[:])
}

// find returns the matches that start between done and pause, any of which may run on until end.
// It also returns how far they reach, and how many of the repeated runs it has dealt with.
func (m *matcher) find(repeats []mark, done, pause, end int) (matches []match, reached, used int) {
	m.found, m.end = 0, end
	for ; used < len(repeats) && repeats[used].at < pause; used++ {
		run := &repeats[used]
		if run.length < minMatch {
			continue
		}
		if run.at-done >= minSearch {
			done = m.search(done, run.at)
		}
		if runEnd := run.at + int(run.length); runEnd-done >= minMatch { // or else an earlier match has run on over it
			done = m.repeat(run, runEnd, done)
		}
	}
	done = m.search(done, pause)
	return m.matches[:m.found], max(done, pause), used
}

// repeat matches a run with its latest appearance, or with one that had the same text after it, as in
// a column with few values. It returns the end of the match.
func (m *matcher) repeat(run *mark, runEnd, done int) int {
	distance := int(run.distance)
	slot := &m.followers[hash(m.text.load64(runEnd)<<32|uint64(uint32(run.id)), 8)>>(64-followerBits)]
	other, id := run.at-int(slot.at), slot.id
	*slot = follower{uint32(run.at), run.id + 1}
	stop := m.extend(runEnd, distance)
	if id == run.id+1 && other != distance && other <= window {
		// A longer distance costs about as much as two more bytes save.
		if otherStop := m.extend(runEnd, other); otherStop > stop+2 {
			stop, distance = otherStop, other
		}
	}
	m.add(run.at, stop, distance, done)
	return stop
}

// search finds the matches that lie between done and to, and returns the end of the last.
func (m *matcher) search(done, to int) int {
	for from := done; from <= to-sequence; from = max(from+2*stretch, done) {
		for hits := m.scan(from, min((to-sequence-from)>>1+1, stretch)); hits != 0; {
			pair := bits.LeadingZeros64(hits)
			at, distance := from+2*pair, int(m.distances[pair&(stretch-1)])
			if uint(distance-1) >= uint(at) || (m.text.load64(at)^m.text.load64(at-distance))<<(64-8*sequence) != 0 {
				hits &= math.MaxInt64 >> (pair & 63)
				continue
			}
			stop := m.extend(at+sequence, distance)
			m.add(at, stop, distance, done)
			hits, done = hits&(math.MaxInt64>>uint((stop-from-1)>>1)), stop
		}
	}
	return done
}

// scan files the sequences at n pairs of positions, and looks up the first of each pair. It sets their
// distances, and returns a bit, from the top down, for each that seems to have appeared within the window.
// Hits cannot be predicted, so this beats a loop that branches at each position, though it looks at more of them.
func (m *matcher) scan(from, n int) (hits uint64) {
	text := m.text
	file := func(at int) (slot *uint32, entry uint32) {
		h := hash(text.load64(at), sequence)
		return &m.sequences[h>>(64-sequenceBits)], uint32(h>>20) + uint32(at)
	}
	distances := m.distances[:n]
	for pair := range distances {
		slot, entry := file(from)
		distance := entry - *slot
		*slot, distances[pair] = entry, distance
		_, near := bits.Sub64(uint64(distance), window, 0)
		hits, _ = bits.Add64(hits, hits, near)
		slot, entry = file(from + 1)
		*slot, from = entry, from+2
	}
	return hits << (-n & 63)
}

// add notes a match that is known from at on. It may start up to seven bytes earlier, though not before done.
func (m *matcher) add(at, stop, distance, done int) {
	if at-distance >= 8 {
		at -= bits.LeadingZeros64(m.text.load64(at-8)^m.text.load64(at-8-distance)|1) >> 3
	}
	m.matches[uint(m.found)%uint(len(m.matches))] = match{max(at, done), stop, distance}
	m.found++
}

// extend returns how far, up to the end, the text from at on repeats what lies distance before it.
func (m *matcher) extend(at, distance int) int {
	for ; at < m.end; at += 8 {
		if diff := m.text.load64(at) ^ m.text.load64(at-distance); diff != 0 {
			return min(at+bits.TrailingZeros64(diff)>>3, m.end)
		}
	}
	return m.end
}
