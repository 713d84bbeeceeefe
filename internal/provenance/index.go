package provenance

import (
	"cmp"
	"slices"
	"time"
)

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
