//go:build !weir_nounsafe

package splice

import (
	"encoding/binary"
	"unsafe"
)

// A buffer is bytes that the inner loops read and write without bounds checks.
// The build tag weir_nounsafe swaps in one that checks, and the tests run with both.
type buffer struct{ start unsafe.Pointer }

func bufferOf(b []byte) buffer { return buffer{unsafe.Pointer(unsafe.SliceData(b))} }

func (b buffer) from(at int) buffer { return buffer{unsafe.Add(b.start, at)} }

// since returns how far b, which came from the other by from, starts after it.
func (b buffer) since(other buffer) int { return int(uintptr(b.start) - uintptr(other.start)) }

func (b buffer) load8(at int) byte { return *(*byte)(unsafe.Add(b.start, at)) }

func (b buffer) load64(at int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(b.start, at))[:])
}

func (b buffer) store64(at int, v uint64) {
	binary.LittleEndian.PutUint64((*[8]byte)(unsafe.Add(b.start, at))[:], v)
}
