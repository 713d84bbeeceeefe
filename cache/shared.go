package cache

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// An entry in Redis is a hash that starts as a lease, taken before the source is read. The value
// is written only while that lease stands, and an invalidation deletes it, so a load that began
// before the invalidation writes nothing. Changing the cache's era voids all entries at once.
//
// The scripts are short enough to send whole, which saves a round trip after Redis restarts.
const (
	// KEYS: era, entry. ARGV: new lease, its lifetime. Returns the lease, the value and its time left.
	readScript = `
local era = redis.call('GET', KEYS[1]) or ''
local entry = redis.call('HMGET', KEYS[2], 'era', 'lease', 'value')
if entry[1] == era then
	return {entry[2], entry[3] or '', redis.call('PTTL', KEYS[2])}
end
redis.call('HSET', KEYS[2], 'era', era, 'lease', ARGV[1], 'value', '')
redis.call('PEXPIRE', KEYS[2], ARGV[2])
return {ARGV[1], '', 0}`

	// KEYS: entry. ARGV: lease, value, its lifetime. Writing uses the lease up.
	writeScript = `
if redis.call('HGET', KEYS[1], 'lease') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'lease', '', 'value', ARGV[2])
return redis.call('PEXPIRE', KEYS[1], ARGV[3])`

	// KEYS: era. ARGV: the new era. A full Redis refuses a SET, but lets a script go on once it has written.
	eraScript = `
redis.call('DEL', KEYS[1])
return redis.call('SET', KEYS[1], ARGV[1])`
)

// shared is the Redis tier, and the cache's end of the bus.
type shared struct {
	redis    *Redis
	id       string
	topic    string
	prefix   string // holds a hash tag: a script's keys must be on one node of a cluster
	leaseFor time.Duration

	// While repairsDue is not zero Redis may hold invalidated values, and is not read.
	repairsDue  atomic.Uint64
	unannounced atomic.Bool
	wake        chan struct{}
	close       func()
}

type sharedEntry struct {
	lease string // permits one write, unless empty
	data  []byte
	left  time.Duration
}

// An invalidation is the bus's message. No keys means all of them.
type invalidation struct {
	From string   `json:"from"`
	Keys [][]byte `json:"keys,omitempty"` // as bytes, because a key need not be UTF-8
	// Uncleared says that Redis still holds the old values.
	Uncleared bool `json:"uncleared,omitempty"`
}

func newShared(config Config, forget func(keys []string), expireAll func()) *shared {
	s := &shared{
		redis: config.Redis, id: rand.Text(), topic: "cache:" + config.Name, prefix: config.Redis.Key("cache", "{"+config.Name+"}"),
		leaseFor: config.LoadTimeout + time.Second, wake: make(chan struct{}, 1),
	}
	unsubscribe := s.redis.Subscribe(s.topic, Subscriber{
		Message: func(payload []byte) { s.hear(payload, forget) },
		Resync: func() {
			s.requestRepair() // a promoted replica may lack the last deletions
			expireAll()
		},
	})
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { s.repair(ctx) })
	s.close = func() {
		unsubscribe()
		cancel()
		running.Wait()
	}
	return s
}

func (s *shared) eraKey() string             { return s.prefix + ":era" }
func (s *shared) entryKey(key string) string { return s.prefix + ":key:" + key }

// read returns a value or a lease, or neither if Redis cannot be used.
func (s *shared) read(ctx context.Context, key string) (found sharedEntry) {
	if s.repairsDue.Load() != 0 {
		return found
	}
	reply, err := s.redis.client.Eval(ctx, readScript, []string{s.eraKey(), s.entryKey(key)}, rand.Text(), s.leaseFor.Milliseconds()).Slice()
	if err != nil || len(reply) != 3 {
		return found
	}
	found.lease, _ = reply[0].(string)
	if data, _ := reply[1].(string); data != "" {
		left, _ := reply[2].(int64)
		found.data, found.left = []byte(data), time.Duration(left)*time.Millisecond
	}
	return found
}

// write ignores failure, which only makes another server read the source too.
func (s *shared) write(ctx context.Context, key, lease string, data []byte, lifetime time.Duration) {
	s.redis.client.Eval(ctx, writeScript, []string{s.entryKey(key)}, lease, data, lifetime.Milliseconds())
}

func (s *shared) invalidate(ctx context.Context, keys []string) error {
	err := s.clear(ctx, keys)
	if answered(err) { // a Redis that refuses writes still carries messages
		err = cmp.Or(s.announce(ctx, keys, err != nil), err)
	}
	if err != nil {
		s.unannounced.Store(true)
		s.requestRepair()
		return fmt.Errorf("cache: invalidated on this server, and on the others at the latest when Redis is back: %w", err)
	}
	return nil
}

func (s *shared) clear(ctx context.Context, keys []string) error {
	if len(keys) == 0 {
		return s.redis.client.Eval(ctx, eraScript, []string{s.eraKey()}, rand.Text()).Err()
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = s.entryKey(key)
	}
	return s.redis.client.Del(ctx, names...).Err()
}

func (s *shared) announce(ctx context.Context, keys []string, uncleared bool) error {
	news := invalidation{From: s.id, Uncleared: uncleared}
	for _, key := range keys {
		news.Keys = append(news.Keys, []byte(key))
	}
	payload, err := json.Marshal(news)
	if err == nil {
		_, err = s.redis.Publish(ctx, s.topic, payload)
	}
	return err
}

func (s *shared) hear(payload []byte, forget func(keys []string)) {
	var news invalidation
	if json.Unmarshal(payload, &news) != nil || news.From == s.id {
		return
	}
	if news.Uncleared {
		s.requestRepair()
	}
	var keys []string
	for _, key := range news.Keys {
		keys = append(keys, string(key))
	}
	forget(keys)
}

func (s *shared) requestRepair() {
	s.repairsDue.Add(1)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// repair voids the copies in Redis whenever that is requested. It keeps no list of the invalidations that
// failed, which could grow without bound: one for every key stands in for them.
func (s *shared) repair(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-s.wake:
		}
		for !s.repairOnce(ctx) && pause(ctx, retryEvery) {
		}
	}
}

func (s *shared) repairOnce(ctx context.Context) bool {
	repairsDue := s.repairsDue.Load()
	if repairsDue == 0 {
		return true
	}
	if s.clear(ctx, nil) != nil {
		return false
	}
	if s.unannounced.Swap(false) && s.announce(ctx, nil, false) != nil {
		s.unannounced.Store(true)
		return false
	}
	return s.repairsDue.CompareAndSwap(repairsDue, 0)
}
