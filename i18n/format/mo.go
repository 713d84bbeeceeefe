package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
)

const (
	moMagic      = 0x950412de
	moHeaderSize = 20
)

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

// moStrings returns each original with its translation.
func moStrings(data []byte) ([][2][]byte, error) {
	var order binary.ByteOrder = binary.LittleEndian
	if len(data) >= moHeaderSize && order.Uint32(data) != moMagic {
		order = binary.BigEndian
	}
	if len(data) < moHeaderSize || order.Uint32(data) != moMagic {
		return nil, errors.New("this is not an MO file")
	}
	word := func(at uint64) uint64 { return uint64(order.Uint32(data[at:])) }
	size, count, tables := uint64(len(data)), word(8), [2]uint64{word(12), word(16)}
	if word(4)>>16 > 1 || max(tables[0], tables[1])+8*count > size {
		return nil, errDamagedMO
	}
	if word(4)&0xffff > 0 && size >= 40 && word(36) > 0 {
		return nil, errors.New("the MO file has system-dependent strings, such as <PRIu64>: use its PO file")
	}
	pairs, total := make([][2][]byte, count), uint64(0)
	for i := range count {
		for side, table := range tables {
			length, at := word(table+8*i), word(table+8*i+4)
			// Strings that overlap could add up to far more than the file.
			if total += length; at+length > size || total > 2*size {
				return nil, errDamagedMO
			}
			pairs[i][side] = data[at : at+length]
		}
	}
	return pairs, nil
}
