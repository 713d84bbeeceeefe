package throttle

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

// redisNow starts every script: all servers then agree on the time, in microseconds.
const redisNow = `
local time = redis.call('TIME')
local now = time[1] * 1e6 + time[2]
`

// spendScript is buckets.spend. It takes the cost and the depth, and returns {ok, debt}.
var spendScript = redis.NewScript(redisNow + `
local cost, depth = tonumber(ARGV[1]), tonumber(ARGV[2])
local debt = math.max((tonumber(redis.call('GET', KEYS[1])) or 0) - now, 0)
if debt + cost > depth then return {0, debt} end
debt = math.max(debt + cost, 0)
redis.call('SET', KEYS[1], string.format('%.2f', now + debt), 'PX', string.format('%d', debt / 1000 + 2))
return {1, debt}
`)

// restAfterFailure is how long Redis is left alone, so that an outage delays few requests.
const restAfterFailure = time.Second

var errResting = errors.New("redis failed a moment ago")

// remote runs scripts on Redis, with a bound on what a failure costs.
type remote struct {
	client  redis.UniversalClient
	prefix  string
	timeout time.Duration
	logger  *slog.Logger

	failedAt atomic.Pointer[time.Time] // nil while Redis works
	failures atomic.Uint64
}

func newRemote(cfg Config) *remote {
	return &remote{client: cfg.Redis, prefix: cfg.Prefix, timeout: cfg.RedisTimeout, logger: cfg.Logger}
}

func (r *remote) spend(key string, cost, depth time.Duration) (debt time.Duration, ok bool, err error) {
	reply, err := r.run(spendScript, []string{r.prefix + key}, microseconds(cost), microseconds(depth))
	if err != nil {
		return 0, false, err
	}
	return time.Duration(reply[1]) * time.Microsecond, reply[0] == 1, nil
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func (r *remote) run(script *redis.Script, keys []string, args ...any) ([]int64, error) {
	if !r.worthTrying() {
		r.failures.Add(1)
		return nil, errResting
	}
	reply, err := r.runInTime(script, keys, args)
	if err != nil {
		r.failures.Add(1)
		if r.failedAt.Swap(new(time.Now())) == nil {
			r.logger.Warn("Redis failed: shared limits now hold for each server alone", "error", err)
		}
	} else if r.failedAt.Load() != nil && r.failedAt.Swap(nil) != nil {
		r.logger.Info("Redis is back: limits are shared again")
	}
	return reply, err
}

// worthTrying lets one caller through after each rest.
func (r *remote) worthTrying() bool {
	failed := r.failedAt.Load()
	return failed == nil || time.Since(*failed) > restAfterFailure && r.failedAt.CompareAndSwap(failed, new(time.Now()))
}

// runInTime does not rely on the context alone, which go-redis by default ignores once it is
// waiting for a reply.
func (r *remote) runInTime(script *redis.Script, keys []string, args []any) ([]int64, error) {
	ctx, cancel := context.WithTimeout(context.Background(), r.timeout)
	defer cancel()
	done := make(chan *redis.Cmd, 1)
	go func() { done <- script.Run(ctx, r.client, keys, args...) }()
	select {
	case cmd := <-done:
		return cmd.Int64Slice()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
