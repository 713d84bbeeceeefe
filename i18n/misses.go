package i18n

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// A key that no locale has may come from a visitor, so both their number and length are bounded.
	maxUnknownKeys      = 1000
	maxUnknownKeyLength = 200

	mostMissedListed = 20
)

// A Miss counts the uses of a message that a locale lacks. Only a caller of [Table.Peek] needs
// one; the counts are in [Stats].
type Miss struct {
	count atomic.Uint64
}

// Count records one use. It does nothing if m is nil.
func (m *Miss) Count() {
	if m != nil {
		m.count.Add(1)
	}
}

// A MissedKey says how often a locale lacked a message.
type MissedKey struct {
	Locale  string `json:"locale"`
	Context string `json:"context,omitempty"`
	Key     string `json:"key"`
	Count   uint64 `json:"count"`
}

type missKey struct {
	locale string
	name
}

type misses struct {
	mu       sync.RWMutex
	counters map[missKey]*Miss
	unknown  []missKey
	evicted  uint64 // the sum of the counters that were dropped
}

func (ms *misses) counter(locale string, n name, known bool) *Miss {
	if !known {
		n = name{clip(n.context), clip(n.key)}
	}
	ms.mu.RLock()
	m := ms.counters[missKey{locale, n}]
	ms.mu.RUnlock()
	if m != nil {
		return m
	}
	key := missKey{locale, name{strings.Clone(n.context), strings.Clone(n.key)}}
	ms.mu.Lock()
	defer ms.mu.Unlock()
	if ms.counters[key] == nil {
		if !known {
			ms.makeRoom()
			ms.unknown = append(ms.unknown, key)
		}
		ms.counters[key] = new(Miss)
	}
	return ms.counters[key]
}

func clip(s string) string { return s[:min(len(s), maxUnknownKeyLength)] }

// makeRoom drops the less-missed half of the unknown keys when there are too many.
func (ms *misses) makeRoom() {
	if len(ms.unknown) < maxUnknownKeys {
		return
	}
	slices.SortFunc(ms.unknown, func(a, b missKey) int {
		return cmp.Compare(ms.counters[b].count.Load(), ms.counters[a].count.Load())
	})
	for _, key := range ms.unknown[maxUnknownKeys/2:] {
		ms.evicted += ms.counters[key].count.Load()
		delete(ms.counters, key)
	}
	ms.unknown = ms.unknown[:maxUnknownKeys/2]
}

func (ms *misses) summary() (total uint64, most []MissedKey) {
	most = []MissedKey{}
	ms.mu.RLock()
	total = ms.evicted
	for key, m := range ms.counters {
		if count := m.count.Load(); count > 0 {
			total += count
			most = append(most, MissedKey{key.locale, key.context, key.key, count})
		}
	}
	ms.mu.RUnlock()
	slices.SortFunc(most, func(a, b MissedKey) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Locale, b.Locale), cmp.Compare(a.Key, b.Key))
	})
	return total, most[:min(len(most), mostMissedListed)]
}
