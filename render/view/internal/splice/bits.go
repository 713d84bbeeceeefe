package splice

import (
	"encoding/binary"
	"math/bits"
)

// maxWord is how many bits a word holds: with the seven that a cursor may have
// pending, they still fit one store.
const maxWord = 56

// A word is a string of bits above a byte that counts them.
type word uint64

func newWord(value uint64, size uint) word { return word(value<<8 | uint64(size)) }

func (w word) size() uint { return uint(w & 63) }

// then returns w followed by next. Their sizes must not sum past maxWord.
func (w word) then(next word) word { return w + (next>>8)<<((w.size()+8)&63) + next&63 }

// A cursor is a position in a stream of bits. It is passed by value so that it
// stays in registers.
type cursor struct {
	at      int
	pending uint64
	size    uint
}

// put writes w, and needs eight bytes of room in out.
func (c cursor) put(out []byte, w word) cursor {
	pending := c.pending | uint64(w>>8)<<(c.size&7)
	size := c.size + uint(w&63)
	binary.LittleEndian.PutUint64(out[c.at:c.at+8], pending)
	return cursor{c.at + int(size>>3), pending >> (size & 56), size & 7}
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

func load64(b []byte, at int) uint64 { return binary.LittleEndian.Uint64(b[at : at+8]) }

// hash spreads v over a table with 1<<size entries.
func hash(v uint64, size uint) uint64 { return v * 0x9e3779b97f4a7c15 >> (64 - size) }
