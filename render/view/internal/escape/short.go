package escape

import "encoding/binary"

const (
	// maxShort is the length up to which one pass that never branches beats looking for what to escape and then copying.
	maxShort = 128
	// Room is the spare capacity with which a buffer lets short text take that pass.
	Room = 8*maxShort + 32

	undecided = 1 << 63 // in Chain.packed: the byte alone does not decide, or becomes more than seven
)

func (c *Chain) pack() {
	for b := range c.packed {
		text := c.replacements[b]
		if c.changes[b] == 0 {
			text = string([]byte{byte(b)})
		}
		var entry [8]byte
		copy(entry[:], text)
		entry[7] = byte(len(text))
		if c.packed[b] = binary.LittleEndian.Uint64(entry[:]); text == "" || len(text) >= len(entry) {
			c.packed[b] = undecided
		}
	}
}

// appendShort escapes s, which any guard has passed, and reports whether each byte decided for itself.
func (c *Chain) appendShort(dst []byte, s string) ([]byte, bool) {
	if c.quote != "" {
		dst = append(dst, c.quote...)
	}
	const span = 8 * maxShort // masking with it spares the bounds checks
	out, packed := (*[span + 8]byte)(dst[len(dst):cap(dst)]), &c.packed
	var at, seen uint64
	put := func(b byte) {
		entry := packed[b]
		binary.LittleEndian.PutUint64((*[8]byte)(out[at%span:])[:], entry)
		at, seen = at+entry>>56, seen|entry
	}
	for ; len(s) >= 4; s = s[4:] {
		put(s[0])
		put(s[1])
		put(s[2])
		put(s[3])
	}
	for i := range len(s) {
		put(s[i])
	}
	if seen&undecided != 0 {
		return nil, false
	}
	if dst = dst[:len(dst)+int(at)]; c.quote != "" {
		dst = append(dst, c.quote...)
	}
	return dst, true
}
