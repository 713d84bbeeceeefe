package cache

import (
	"context"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// A Tally counts Redis commands and round trips, such as those of one route. The zero value is ready.
type Tally struct{ commands, roundTrips atomic.Uint64 }

// Commands returns the number of commands sent.
func (t *Tally) Commands() uint64 { return t.commands.Load() }

// RoundTrips returns the number of waits for Redis. A pipeline is one.
func (t *Tally) RoundTrips() uint64 { return t.roundTrips.Load() }

func (t *Tally) add(commands int) {
	if t != nil {
		t.commands.Add(uint64(commands))
		t.roundTrips.Add(1)
	}
}

type tallyKey struct{}

// WithTally returns a context whose Redis commands are counted in t.
func WithTally(ctx context.Context, t *Tally) context.Context {
	return context.WithValue(ctx, tallyKey{}, t)
}

// TallyFrom returns the context's tally, or nil.
func TallyFrom(ctx context.Context) *Tally {
	t, _ := ctx.Value(tallyKey{}).(*Tally)
	return t
}

// CountingHook returns a hook for your own go-redis clients that counts each command, a new
// connection's handshake included, in its context's [Tally]. A client from [Connect] has it already.
func CountingHook() redis.Hook { return counter{} }

type counter struct{ total *Tally }

func (counter) DialHook(next redis.DialHook) redis.DialHook { return next }

func (c counter) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		c.count(ctx, 1)
		return next(ctx, cmd)
	}
}

func (c counter) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		c.count(ctx, len(cmds))
		return next(ctx, cmds)
	}
}

func (c counter) count(ctx context.Context, commands int) {
	c.total.add(commands)
	TallyFrom(ctx).add(commands)
}
