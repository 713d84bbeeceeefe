package pagecache

import (
	"sync/atomic"
	"time"
)

// maxStale is how long an entry that has expired or is outdated may stand in for a failed build.
const maxStale = 24 * time.Hour

// Page is the result of a build.
type Page[V any] struct {
	Value V
	// Size is the most bytes that Value will hold.
	Size int
	// Expires ends the page's freshness. If it is zero, the page is private: it is neither kept nor
	// given to a concurrent request, and it displaces the copy kept so far.
	Expires time.Time
	// Tags are what Purge knows the page by.
	Tags []string
}

// An Entry is a page as the cache holds it. It stays usable after the cache has dropped it.
type Entry[V any] struct {
	Page[V]
	id     string
	purges *purgeLog
	// clean is the last purge that is known to have spared the page. It starts as the last one
	// before the build began, so a purge during the build is not missed.
	clean atomic.Uint64
	// outdated is when a caller first found the page to be so.
	outdated atomic.Pointer[time.Time]
}

// Purged reports whether a purge has named one of the entry's tags.
func (e *Entry[V]) Purged() bool { return !e.purges.spared(e.Tags, &e.clean) }

// Fresh reports whether the entry has neither expired nor been purged.
func (e *Entry[V]) Fresh() bool { return time.Until(e.Expires) > 0 && !e.Purged() }

func (e *Entry[V]) markOutdated() {
	if e.outdated.Load() == nil {
		e.outdated.CompareAndSwap(nil, new(time.Now()))
	}
}

func (e *Entry[V]) mayStandIn() bool {
	outdated := e.outdated.Load()
	return time.Since(e.Expires) < maxStale && (outdated == nil || time.Since(*outdated) < maxStale)
}
