// Package provenance remembers which source text each translation was made for.
//
// A [Link] says that one text of a message suits one source text. Both are named by their hashes, and
// links are only ever added: when a release first shows a translation, and when someone confirms one.
// A translation is outdated while it has links, but none to the present source. So servers that run
// different releases cannot undo what the other recorded, and a rollback finds its own links again.
//
// A site can have half a million translations. Links are therefore stored in batches, one row for each
// locale that a release changed, and a server holds them in memory only while someone uses the editor.
package provenance

import (
	"cmp"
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

// An Index finds a locale's links by translation. It is immutable, and nil is an empty one.
type Index struct {
	links []indexed   // by translation, and then oldest first
	times []time.Time // by batch
}

type indexed struct {
	Link
	batch int
}

// NewIndex indexes a locale's batches, which come oldest first.
func NewIndex(batches []Batch) *Index {
	x := &Index{}
	for i, batch := range batches {
		x.times, x.links = append(x.times, batch.Time), slices.Grow(x.links, len(batch.Links))
		for _, link := range batch.Links {
			x.links = append(x.links, indexed{link, i})
		}
	}
	slices.SortFunc(x.links, func(a, b indexed) int {
		return cmp.Or(cmp.Compare(a.Translation, b.Translation), cmp.Compare(a.batch, b.batch))
	})
	return x
}

// Len returns how many links the index holds.
func (x *Index) Len() int { return len(x.links) }

// Batches returns how many batches the index holds.
func (x *Index) Batches() int {
	if x == nil {
		return 0
	}
	return len(x.times)
}

func (x *Index) of(translation uint64) []indexed {
	if x == nil {
		return nil
	}
	start, _ := slices.BinarySearchFunc(x.links, translation, func(l indexed, t uint64) int { return cmp.Compare(l.Translation, t) })
	end := start
	for end < len(x.links) && x.links[end].Translation == translation {
		end++
	}
	return x.links[start:end]
}

// Has reports whether the link is recorded.
func (x *Index) Has(link Link) bool {
	return slices.ContainsFunc(x.of(link.Translation), func(l indexed) bool { return l.Link == link })
}

// Latest returns the source that a translation was last linked to.
func (x *Index) Latest(translation uint64) (source uint64, ok bool) {
	if links := x.of(translation); len(links) > 0 {
		return links[len(links)-1].Source, true
	}
	return 0, false
}

// FirstSeen returns when a translation got its first link, or the zero time.
func (x *Index) FirstSeen(translation uint64) time.Time {
	if links := x.of(translation); len(links) > 0 {
		return x.times[links[0].batch]
	}
	return time.Time{}
}
