package pagecache

import (
	"sync"
	"sync/atomic"
)

// maxPurgedTags bounds the log. Past it, forgetting the tags costs every page kept so far.
const maxPurgedTags = 50_000

// purgeLog numbers purges and remembers the last one of each tag. Pages are checked against it when
// they are read, so a purge costs the same however many pages it hits.
type purgeLog struct {
	last atomic.Uint64

	mu    sync.RWMutex
	byTag map[string]uint64
	all   uint64 // the last purge of everything
}

func (l *purgeLog) add(tags []string, all bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := l.last.Load() + 1
	if l.byTag == nil {
		l.byTag = map[string]uint64{}
	}
	for _, tag := range tags {
		l.byTag[tag] = n
	}
	if all || len(l.byTag) > maxPurgedTags {
		l.byTag, l.all = nil, n
	}
	l.last.Store(n)
}

// spared reports whether no purge after clean names one of the tags, and if so advances clean.
func (l *purgeLog) spared(tags []string, clean *atomic.Uint64) bool {
	since := clean.Load()
	if since == l.last.Load() {
		return true
	}
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, tag := range tags {
		if l.byTag[tag] > since {
			return false
		}
	}
	if l.all > since {
		return false
	}
	clean.Store(l.last.Load())
	return true
}
