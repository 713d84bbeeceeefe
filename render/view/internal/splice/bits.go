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
	out     buffer // from the first byte that is not complete
	pending uint64 // the latest bits at the top, above leftovers
	size    uint64 // only its lowest byte counts
}

func (c cursor) add(w word) cursor {
	return cursor{c.out, c.pending>>(w&63) | uint64(w), c.size + uint64(w)}
}

// holds reports whether words with that sum can be added without a flush.
func (c cursor) holds(sum word) bool { return uint8(c.size+uint64(sum)) <= maxWord+7 }

// flush writes the pending bits, and needs eight bytes of room.
func (c cursor) flush() cursor {
	c.out.store64(0, c.pending>>(-c.size&63))
	return cursor{c.out.from(int(c.size >> 3 & 7)), c.pending, c.size & 7}
}

// copy writes the first size bits of src to a flushed cursor, seven bytes at a time.
// Both need eight bytes to spare.
func (c cursor) copy(src buffer, size int) cursor {
	shift, end := (8-c.size)&63, int(c.size)+size
	c.out.store64(0, (src.load64(0)<<8|c.pending>>56)>>shift)
	for at := 7; at <= end>>3; at += 7 {
		c.out.store64(at, src.load64(at-1)>>shift)
	}
	out := c.out.from(end >> 3)
	return cursor{out, uint64(out.load8(0)) << (-end & 7) << 56, uint64(end & 7)}
}

// bitsSince counts the bits that a flushed cursor has written since it was at the start of a buffer.
func (c cursor) bitsSince(start buffer) int { return 8*c.out.since(start) + int(c.size) }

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

// hash spreads the lowest n bytes of v over the top bits of the result.
func hash(v uint64, n uint) uint64 { return v * (0x9e3779b97f4a7c15 << (64 - 8*n)) }
