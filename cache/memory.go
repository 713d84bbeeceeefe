package cache

import (
	"hash/maphash"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dgraph-io/ristretto/v2"

	"github.com/weir/weir/internal/metrics"
)

const (
	// retryGap spaces the background loads of an entry whose source is failing.
	retryGap = time.Second
	// entryOverhead is about what an entry weighs besides its key and value.
	entryOverhead = 160
)

// memory is the first tier.
type memory[V any] struct {
	stale time.Duration
	seed  maphash.Seed

	open  sync.RWMutex // read-held around every use of store, which panics if Close races one
	store *ristretto.Cache[string, *entry[V]]

	// Keys share a fixed number of generations, so that invalidating costs no memory. A
	// collision only keeps a neighbour's load in flight from being stored.
	stripes  [256]stripe
	drops    atomic.Uint64 // calls of dropAll
	expiries atomic.Uint64 // calls of expireAll
}

type stripe struct {
	sync.Mutex
	generation atomic.Uint64
}

// A fence is the count of invalidations at the start of a load.
type fence struct{ generation, drops, expiries uint64 }

type entry[V any] struct {
	Item[V]
	fence    fence
	nextTry  atomic.Pointer[time.Time]
	patience atomic.Pointer[time.Time]
}

func newMemory[V any](config Config) (*memory[V], error) {
	store, err := ristretto.NewCache(&ristretto.Config[string, *entry[V]]{
		MaxCost: config.MaxBytes, NumCounters: max(config.MaxBytes/256, 1024), BufferItems: 64,
	})
	return &memory[V]{store: store, stale: config.Stale, seed: maphash.MakeSeed()}, err
}

func (m *memory[V]) stripe(key string) *stripe {
	return &m.stripes[maphash.String(m.seed, key)%uint64(len(m.stripes))]
}

func (m *memory[V]) fence(key string) fence {
	return fence{m.stripe(key).generation.Load(), m.drops.Load(), m.expiries.Load()}
}

// get returns the entry of key, expired or not, unless it was invalidated.
func (m *memory[V]) get(key string) *entry[V] {
	m.open.RLock()
	e, ok := m.store.Get(key)
	m.open.RUnlock()
	if !ok || e.fence.drops != m.drops.Load() {
		return nil
	}
	return e
}

// fresh returns the entry of key unless it is due for refresh.
func (m *memory[V]) fresh(key string) *entry[V] {
	now := time.Now()
	if e := m.get(key); e != nil && !m.expired(e, now) && now.Before(e.Refresh) {
		return e
	}
	return nil
}

func (m *memory[V]) expired(e *entry[V], now time.Time) bool {
	return !now.Before(e.Expires) || e.fence.expiries != m.expiries.Load()
}

// put stores an item unless an invalidation came after its load began.
func (m *memory[V]) put(key string, item Item[V], began fence) {
	cost := entryOverhead + int64(len(key)) + metrics.Weigh(item.Value, math.MaxInt64).Bytes
	m.change(key, func(*stripe) {
		if m.fence(key) == began {
			m.store.SetWithTTL(key, &entry[V]{Item: item, fence: began}, cost, max(time.Until(item.Expires)+m.stale, 1))
		}
	})
}

func (m *memory[V]) drop(key string) {
	m.change(key, func(s *stripe) {
		m.store.Del(key)
		s.generation.Add(1)
	})
}

// change runs one write to key at a time and waits for it to show: ristretto writes asynchronously.
func (m *memory[V]) change(key string, write func(*stripe)) {
	s := m.stripe(key)
	s.Lock()
	defer s.Unlock()
	m.open.RLock()
	defer m.open.RUnlock()
	write(s)
	m.store.Wait()
}

func (m *memory[V]) dropAll() { m.drops.Add(1) }

// expireAll is for when invalidations may have been missed: entries stay as last good values only.
func (m *memory[V]) expireAll() { m.expiries.Add(1) }

func (m *memory[V]) close() {
	m.open.Lock()
	defer m.open.Unlock()
	m.store.Close()
}

// claimRefresh reports whether this caller is the one to start a background load.
func (e *entry[V]) claimRefresh(now time.Time) bool {
	next := e.nextTry.Load()
	return (next == nil || now.After(*next)) && e.nextTry.CompareAndSwap(next, new(now.Add(retryGap)))
}

// waitUntil returns the end of the one period of waiting for this entry's successor. The first caller sets it.
func (e *entry[V]) waitUntil(proposed time.Time) time.Time {
	e.patience.CompareAndSwap(nil, &proposed)
	return *e.patience.Load()
}

// stopWaiting ends that period, because the source has failed.
func (e *entry[V]) stopWaiting(now time.Time) {
	e.patience.Store(&now)
	e.nextTry.Store(new(now.Add(retryGap)))
}
