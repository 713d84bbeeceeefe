package throttle

import (
	"sync"
	"sync/atomic"
	"time"
)

const ways = 16

// buckets is a table of fixed size. A key may live in any of the places of one set, and a new key
// replaces the bucket there that is nearest to full. So a flood of new keys takes no memory, and
// does not wipe out the debt of a client that is being limited.
type buckets struct {
	sets  [][ways]bucket
	locks [64]sync.Mutex
	used  atomic.Int64
}

type bucket struct {
	hash uint64
	full time.Duration // when its debt will have drained
}

func newBuckets(keys int) *buckets {
	return &buckets{sets: make([][ways]bucket, (keys+ways-1)/ways)}
}

// spend adds cost to a bucket's debt, unless that would pass depth. It returns the debt after.
func (t *buckets) spend(hash uint64, now, cost, depth time.Duration) (debt time.Duration, ok bool) {
	b, lock := t.lock(hash)
	defer lock.Unlock()
	debt = max(b.full-now, 0)
	if debt+cost > depth {
		return debt, false
	}
	b.full = now + debt + cost
	return debt + cost, true
}

func (t *buckets) set(hash uint64, full time.Duration) {
	b, lock := t.lock(hash)
	b.full = full
	lock.Unlock()
}

// lock finds or makes a key's bucket. The caller unlocks it.
func (t *buckets) lock(hash uint64) (*bucket, *sync.Mutex) {
	index := hash % uint64(len(t.sets))
	lock, set := &t.locks[index%uint64(len(t.locks))], &t.sets[index]
	lock.Lock()
	fullest := &set[0]
	for i := range set {
		if set[i].hash == hash {
			return &set[i], lock
		}
		if set[i].full < fullest.full {
			fullest = &set[i]
		}
	}
	if fullest.hash == 0 {
		t.used.Add(1)
	}
	*fullest = bucket{hash: hash}
	return fullest, lock
}
