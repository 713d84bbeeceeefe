package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"strings"
)

const moMagic = 0x950412de

var errDamagedMO = errors.New("the MO file is damaged or cut short")

func readMO(f *file) ([]*part, error) {
	pairs, err := moStrings(f.data)
	if err != nil {
		return nil, err
	}
	var charset string
	if len(pairs) > 0 && len(pairs[0][0]) == 0 {
		charset = charsetOf(pairs[0][1])
	}
	entries := make([]gettextEntry, len(pairs))
	for i, pair := range pairs {
		text, err := decode(bytes.Join(pair[:], []byte{0}), charset)
		if err != nil {
			return nil, errors.New("the MO file's text is not in the charset that its header declares")
		}
		e, fields := &entries[i], strings.Split(text, "\x00")
		originals := 1 + bytes.Count(pair[0], []byte{0})
		if originals >= len(fields) {
			return nil, errDamagedMO
		}
		if e.id, e.texts = fields[0], fields[originals:]; originals > 1 {
			e.plural = fields[1]
		}
		if context, id, ok := strings.Cut(e.id, contextSeparator); ok {
			e.context, e.id = context, id
		}
	}
	return gettextPart(entries)
}

// moReader reads a file's tables. After a read out of bounds it is damaged, and returns nothing.
type moReader struct {
	data    []byte
	order   binary.ByteOrder
	budget  int // strings that overlap could add up to far more than the file
	damaged bool
}

func (r *moReader) bytes(at, length uint64) []byte {
	if r.budget -= int(min(length, MaxFileSize)); at+length > uint64(len(r.data)) || r.budget < 0 {
		r.damaged = true
	}
	if r.damaged {
		return nil
	}
	return r.data[at : at+length]
}

func (r *moReader) word(at uint64) uint64 {
	if b := r.bytes(at, 4); b != nil {
		return uint64(r.order.Uint32(b))
	}
	return 0
}

// text reads the string that the length and offset at the given place describe.
func (r *moReader) text(at uint64) []byte { return r.bytes(r.word(at+4), r.word(at)) }

// segmented reads a string that has C macros between its pieces, and writes them as a PO file does: %<PRIu64>.
func (r *moReader) segmented(at, macros uint64) (text []byte) {
	from := r.word(at)
	for at += 4; !r.damaged; at += 8 {
		length, macro := r.word(at), r.word(at+4)
		text, from = append(text, r.bytes(from, length)...), from+length
		if macro == math.MaxUint32 {
			break
		}
		name := bytes.TrimSuffix(r.text(macros+8*macro), []byte{0})
		if string(name) != "I" {
			name = []byte("<" + string(name) + ">")
		}
		text = append(text, name...)
	}
	return bytes.TrimSuffix(text, []byte{0})
}

// moStrings returns each original with its translation.
func moStrings(data []byte) (pairs [][2][]byte, err error) {
	r := moReader{data: data, order: binary.LittleEndian, budget: 4 * len(data)}
	if r.word(0) != moMagic {
		r.order = binary.BigEndian
	}
	if r.word(0) != moMagic {
		return nil, errors.New("this is not an MO file")
	}
	revision, count, originals, translations := r.word(4), r.word(8), r.word(12), r.word(16)
	for i := uint64(0); i < count && !r.damaged; i++ {
		pairs = append(pairs, [2][]byte{r.text(originals + 8*i), r.text(translations + 8*i)})
	}
	if revision&0xffff > 0 {
		macros, count, originals, translations := r.word(32), r.word(36), r.word(40), r.word(44)
		for i := uint64(0); i < count && !r.damaged; i++ {
			pairs = append(pairs, [2][]byte{r.segmented(r.word(originals+4*i), macros), r.segmented(r.word(translations+4*i), macros)})
		}
	}
	if r.damaged || revision>>16 > 1 {
		return nil, errDamagedMO
	}
	return pairs, nil
}
