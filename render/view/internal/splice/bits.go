package splice

import (
	"encoding/binary"
	"math/bits"
)

// maxWord is how many bits may be added to a cursor between flushes: with the seven
// that it may have pending, they stay clear of the six that count them.
const maxWord = 51

// A word is a string of bits at the top, with their count in the lowest six. As in
// zstd's Huffman coder, that makes adding it to a stream one shift, one or and one sum.
type word uint64

func newWord(value uint64, size uint) word { return word(value<<(64-size) | uint64(size)) }

func (w word) size() uint { return uint(w & 63) }

// then returns w followed by next. Their sizes must not sum past maxWord.
func (w word) then(next word) word { return (w&^63)>>next.size() + next + w&63 }

// A cursor is a position in a stream of bits. It is passed by value so that it
// stays in registers.
type cursor struct {
	at      int
	pending uint64 // the latest bits at the top, above leftovers
	size    uint64 // only its lowest six bits count
}

func (c cursor) add(w word) cursor {
	return cursor{c.at, c.pending>>(w&63) | uint64(w), c.size + uint64(w)}
}

// flush writes the pending bits, and needs eight bytes of room in out.
func (c cursor) flush(out buffer) cursor {
	out.store64(c.at, c.pending>>(-c.size&63))
	return cursor{c.at + int(c.size&63>>3), c.pending, c.size & 7}
}

// commonPrefix counts the equal bytes at the start of a and b. b must be no shorter than a.
func commonPrefix(a, b []byte) int {
	n := 0
	for ; n+8 <= len(a); n += 8 {
		if diff := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); diff != 0 {
			return n + bits.TrailingZeros64(diff)/8
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}

func load32(b []byte, at int) uint32 { return binary.LittleEndian.Uint32(b[at : at+4]) }

// hash spreads v over a table with 1<<size entries.
func hash(v uint64, size uint) uint64 { return v * 0x9e3779b97f4a7c15 >> (64 - size) }
