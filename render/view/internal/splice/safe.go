//go:build weir_nounsafe

package splice

import "encoding/binary"

// A buffer is bytes that the inner loops read and write.
type buffer []byte

func bufferOf(b []byte) buffer { return b }

func (b buffer) from(at int) buffer { return b[at:] }

func (b buffer) since(other buffer) int { return len(other) - len(b) }

func (b buffer) load8(at int) byte { return b[at] }

func (b buffer) load64(at int) uint64 { return binary.LittleEndian.Uint64(b[at:]) }

func (b buffer) store64(at int, v uint64) { binary.LittleEndian.PutUint64(b[at:], v) }
