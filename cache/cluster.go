package cache

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

// sendingOnce keeps a cluster client from repeating a command that may have run. go-redis has one
// limit for redirects, which a cluster needs, and for retries after a timeout, which would run an INCR twice.
func sendingOnce(cluster *redis.ClusterClient) *redis.ClusterClient {
	cluster.AddHook(aroundCommands(func(ctx context.Context, send func(context.Context) error) error {
		return send(context.WithValue(ctx, unansweredKey{}, new(atomic.Pointer[error])))
	}))
	cluster.OnNewNode(func(node *redis.Client) { node.AddHook(aroundCommands(sendUnlessUnanswered)) })
	return cluster
}

// unansweredKey holds, for one call to the cluster, the error of an attempt whose outcome is unknown.
type unansweredKey struct{}

func sendUnlessUnanswered(ctx context.Context, send func(context.Context) error) error {
	unanswered, ok := ctx.Value(unansweredKey{}).(*atomic.Pointer[error])
	if !ok {
		return send(ctx)
	}
	if cause := unanswered.Load(); cause != nil {
		// The cause is not wrapped, or go-redis would find a timeout in it and try again.
		return fmt.Errorf("cache: Redis did not answer, and the command may have run: %s", (*cause).Error())
	}
	err := send(ctx)
	if op, ok := errors.AsType[*net.OpError](err); !answered(err) && (!ok || op.Op != "dial") {
		unanswered.Store(&err)
	}
	return err
}

// aroundCommands is a hook that treats a command and a pipeline alike.
type aroundCommands func(ctx context.Context, send func(context.Context) error) error

func (aroundCommands) DialHook(next redis.DialHook) redis.DialHook { return next }

func (around aroundCommands) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return around(ctx, func(ctx context.Context) error { return next(ctx, cmd) })
	}
}

func (around aroundCommands) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return around(ctx, func(ctx context.Context) error { return next(ctx, cmds) })
	}
}
