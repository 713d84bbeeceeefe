package throttle

import (
	"context"
	"crypto/rand"
	"maps"
	mathrand "math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// Leases and servers are members of sorted sets, scored by when they expire. Being IDs, not a
// counter, they are safe to send twice.
const leaseTools = redisNow + `
local function expire(key) redis.call('ZREMRANGEBYSCORE', key, '-inf', now) end
local function hold(key, id)
  redis.call('ZADD', key, now + ARGV[1] * 1000, id)
  redis.call('PEXPIRE', key, ARGV[1])
end
`

var (
	// acquireScript takes the lifetime in milliseconds, the lease and the cap.
	acquireScript = redis.NewScript(leaseTools + `
expire(KEYS[1])
if redis.call('ZCARD', KEYS[1]) >= tonumber(ARGV[3]) and not redis.call('ZSCORE', KEYS[1], ARGV[2]) then return {0} end
hold(KEYS[1], ARGV[2])
return {1}
`)
	// renewScript takes the lifetime, the server and its leases, and returns the number of servers.
	renewScript = redis.NewScript(leaseTools + `
for i = 3, #ARGV do hold(KEYS[1], ARGV[i]) end
expire(KEYS[2])
hold(KEYS[2], ARGV[2])
return {redis.call('ZCARD', KEYS[2])}
`)
	releaseScript = redis.NewScript(`return {redis.call('ZREM', KEYS[1], ARGV[1])}`)
)

// A page asks for a lease again after pauses that double up to this, about 130 ms in all.
const lastLeasePause = 64 * time.Millisecond

// fleet is one lane's cap across servers. It implements render.Leaser.
type fleet struct {
	remote   *remote
	keys     []string // leases, servers
	server   string
	most     int
	lifetime int64 // milliseconds

	mu      sync.Mutex
	held    map[string]bool
	issued  uint64
	servers int // as last counted
}

func newFleet(r *remote, lane string, most int, lifetime time.Duration) *fleet {
	key := r.prefix + "fleet:{" + lane + "}:" // the braces keep both keys on one Cluster node
	return &fleet{
		remote: r, keys: []string{key + "leases", key + "servers"}, server: rand.Text(),
		most: most, lifetime: lifetime.Milliseconds(), held: make(map[string]bool), servers: 1,
	}
}

func (f *fleet) Lease(ctx context.Context) (release func(), ok bool) {
	f.mu.Lock()
	f.issued++
	id := f.server + ":" + strconv.FormatUint(f.issued, 36)
	f.mu.Unlock()
	for pause := 2 * time.Millisecond; !f.acquire(id); pause *= 2 {
		if pause > lastLeasePause || ctx.Err() != nil {
			return nil, false
		}
		time.Sleep(pause/2 + mathrand.N(pause))
	}
	return func() { f.release(id) }, true
}

// acquire falls back on this server's even share of the cap while Redis fails.
func (f *fleet) acquire(id string) bool {
	reply, err := f.remote.run(acquireScript, f.keys, f.lifetime, id, f.most)
	f.mu.Lock()
	defer f.mu.Unlock()
	if err == nil && reply[0] == 0 || err != nil && len(f.held) >= max(1, f.most/f.servers) {
		return false
	}
	f.held[id] = true
	return true
}

func (f *fleet) release(id string) {
	f.mu.Lock()
	delete(f.held, id)
	f.mu.Unlock()
	_, _ = f.remote.run(releaseScript, f.keys, id) // failing that, the lease expires
}

// renew extends this server's leases, which also restores those that Redis lost or never saw.
func (f *fleet) renew() {
	f.mu.Lock()
	ids := slices.Collect(maps.Keys(f.held))
	f.mu.Unlock()
	args := []any{f.lifetime, f.server}
	for _, id := range ids {
		args = append(args, id)
	}
	reply, err := f.remote.run(renewScript, f.keys, args...)
	if err != nil {
		return
	}

	f.mu.Lock()
	f.servers = int(reply[0])
	ended := slices.DeleteFunc(ids, func(id string) bool { return f.held[id] })
	f.mu.Unlock()
	for _, id := range ended { // the renewal may have overtaken their release
		f.release(id)
	}
}
