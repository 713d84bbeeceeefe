package cache

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// ErrUnavailable is what commands return, without waiting, while Redis is known to be away.
var ErrUnavailable = errors.New("cache: Redis is unavailable")

// tripAfter is the number of failures in a row that opens the breaker.
const tripAfter = 3

// A breaker is a client hook that fails commands at once while Redis is away. It looks for Redis's
// return in the background, so that no request pays for a probe.
type breaker struct {
	logger   *slog.Logger
	open     atomic.Bool
	streak   atomic.Int32
	failures atomic.Uint64
	tripped  chan struct{}
}

type unguardedKey struct{}

// unguarded lets commands through an open breaker, and keeps their outcome from counting.
func unguarded(ctx context.Context) context.Context {
	return context.WithValue(ctx, unguardedKey{}, true)
}

func (b *breaker) DialHook(next redis.DialHook) redis.DialHook { return next }

func (b *breaker) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return b.guard(ctx, []redis.Cmder{cmd}, func(ctx context.Context) error { return next(ctx, cmd) })
	}
}

func (b *breaker) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return b.guard(ctx, cmds, func(ctx context.Context) error { return next(ctx, cmds) })
	}
}

func (b *breaker) guard(ctx context.Context, cmds []redis.Cmder, send func(context.Context) error) error {
	if ctx.Value(unguardedKey{}) != nil {
		return send(ctx)
	}
	if b.open.Load() {
		for _, cmd := range cmds {
			cmd.SetErr(ErrUnavailable)
		}
		return ErrUnavailable
	}
	late := ctx.Err() != nil
	err := send(unguarded(ctx)) // a new connection's handshake passes through the hooks too
	switch {
	case answered(err):
		b.streak.Store(0)
	case !late && !errors.Is(err, context.Canceled) && !errors.Is(err, redis.ErrClosed):
		b.failures.Add(1)
		if b.streak.Add(1) >= tripAfter {
			b.trip(err)
		}
	}
	return err
}

// answered reports whether a working Redis replied, if only to say no.
func answered(err error) bool {
	_, reply := errors.AsType[redis.Error](err)
	return err == nil || reply && !redis.IsAuthError(err)
}

func (b *breaker) trip(cause error) {
	if b.open.CompareAndSwap(false, true) {
		b.logger.Warn("Redis is away; carrying on without it", "error", cause)
		b.tripped <- struct{}{}
	}
}

// watch closes the breaker each time that Redis answers again.
func (b *breaker) watch(ctx context.Context, client redis.UniversalClient) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.tripped:
		}
		for client.Ping(unguarded(ctx)).Err() != nil {
			if !pause(ctx, retryEvery) {
				return
			}
		}
		b.streak.Store(0)
		b.open.Store(false)
		b.logger.Info("Redis is back")
	}
}
