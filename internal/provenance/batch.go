package provenance

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"
	"time"
)

// A Link says that a translation was made for, or confirmed against, a source text.
type Link struct {
	Translation uint64 // hash of the message's name and text
	Source      uint64 // hash of the source's text
}

// A Batch is links of one locale that were recorded together.
type Batch struct {
	ID     string
	Locale string
	Time   time.Time
	Links  []Link
}

// A Store keeps batches, and the source texts that their links name.
type Store interface {
	// Add stores a batch and source texts by hash. What is there already stays as it is.
	Add(ctx context.Context, batch Batch, sources map[uint64]string) error
	// Has reports whether a batch with this ID is stored.
	Has(ctx context.Context, id string) (bool, error)
	// Counts returns the number of batches of each locale.
	Counts(ctx context.Context) (map[string]int, error)
	// Batches returns a locale's batches, oldest first.
	Batches(ctx context.Context, locale string) ([]Batch, error)
	// Sources returns the texts that are stored for those hashes.
	Sources(ctx context.Context, hashes []uint64) (map[uint64]string, error)
}

const linkSize = 16

func (l Link) appendTo(data []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(data, l.Translation), l.Source)
}

// BatchID returns an ID that depends only on a locale and its links.
func BatchID(locale string, links []Link) string {
	hash, buffer := sha256.New(), make([]byte, 0, linkSize)
	hash.Write([]byte(locale + " "))
	for _, link := range links {
		hash.Write(link.appendTo(buffer))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Encode returns links as text for a store to keep.
func Encode(links []Link) string {
	data := make([]byte, 0, len(links)*linkSize)
	for _, link := range links {
		data = link.appendTo(data)
	}
	return base64.StdEncoding.EncodeToString(data)
}

// Decode is the reverse of [Encode].
func Decode(text string) ([]Link, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil || len(data)%linkSize != 0 {
		return nil, errors.New("provenance: a batch of links is damaged")
	}
	links := make([]Link, 0, len(data)/linkSize)
	for link := range slices.Chunk(data, linkSize) {
		links = append(links, Link{binary.BigEndian.Uint64(link), binary.BigEndian.Uint64(link[8:])})
	}
	return links, nil
}
