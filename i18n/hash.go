package i18n

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/weir/weir/i18n/message"
)

// These hashes are stored in databases and in exported files, so none of them may change.

// usualLength is room enough for most messages, which are then hashed without an allocation.
const usualLength = 512

func hashText(text string) uint64 { return hashBytes(append(make([]byte, 0, usualLength), text...)) }

func hashBytes(data []byte) uint64 {
	sum := sha256.Sum256(data)
	return binary.BigEndian.Uint64(sum[:])
}

// hashMessage identifies a message's text. No message has the hash 0.
func hashMessage(m *message.Message) uint64 {
	if m == nil {
		return 0
	}
	return hashText(m.ICU())
}

// hashTranslation identifies one text of one message, whatever a translator's tool made of its line endings and control characters.
func hashTranslation(n name, text string) uint64 {
	data := append(make([]byte, 0, usualLength), n.context...)
	data = append(append(append(data, 0), n.key...), 0)
	for _, c := range []byte(text) {
		if c >= ' ' || c == '\n' || c == '\t' {
			data = append(data, c)
		} else if c != '\r' {
			data = utf8.AppendRune(data, utf8.RuneError) // as a workbook has it
		}
	}
	return hashBytes(data)
}

// digest is hashMessage as an [Edit] holds it.
func digest(m *message.Message) string { return formatHash(hashMessage(m)) }

func formatHash(hash uint64) string {
	if hash == 0 {
		return ""
	}
	return fmt.Sprintf("%016x", hash)
}

func parseHash(digest string) uint64 {
	hash, _ := strconv.ParseUint(digest, 16, 64)
	return hash
}
