package cache

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// retryEvery spaces the attempts to reach a Redis that is away.
const retryEvery = 250 * time.Millisecond

// A plain name means nothing in a key, a hash tag or a subscription's pattern.
var plainName = regexp.MustCompile(`^[A-Za-z0-9_.-]+$`)

const plainNameRule = "made of letters, digits, '.', '-' and '_'"

// RedisConfig configures a [Redis]. Zero means default.
type RedisConfig struct {
	// URL says where Redis is, and its scheme what kind:
	//
	//	redis://user:password@host:6379/0
	//	unix:///run/redis.sock
	//	redis+sentinel://host:26379?addr=host2:26379&master_name=main&password=secret
	//	redis+cluster://:password@host:6379?addr=host2:6379
	//
	// Write rediss for redis to use TLS. Besides the parameters of go-redis there are ca_file,
	// a PEM file of authorities to trust, and namespace.
	URL string
	// Namespace starts every key and channel, so that sites can share a Redis. Default: the URL's, or "weir".
	Namespace string
	// TLS replaces the TLS settings that the URL implies, for instance to add a client certificate.
	TLS *tls.Config
	// Timeout limits each read and write. Connecting may take three times as long. Default: 100 ms.
	Timeout time.Duration
	Logger  *slog.Logger
}

// Redis is a client with short timeouts and a circuit breaker, and a bus between servers.
type Redis struct {
	client    redis.UniversalClient
	namespace string
	logger    *slog.Logger
	timeout   time.Duration
	breaker   *breaker
	bus       bus
	total     Tally

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// RedisStats describes the use of Redis since Connect.
type RedisStats struct {
	Up           bool   `json:"up"` // false while the breaker is open or the subscription is lost
	Commands     uint64 `json:"commands"`
	RoundTrips   uint64 `json:"round_trips"`
	Failures     uint64 `json:"failures"`
	Resubscribes uint64 `json:"resubscribes"`
}

// Connect prepares a client. It dials nothing yet, so a server can start while Redis is down.
// Its errors never quote the URL, which may hold a password.
func Connect(config RedisConfig) (*Redis, error) {
	if config.Timeout < 0 {
		return nil, errors.New("cache: Timeout is negative")
	}
	config.Timeout = cmp.Or(config.Timeout, 100*time.Millisecond)
	target, err := parseTarget(config)
	if err != nil {
		return nil, err
	}
	r := &Redis{
		namespace: cmp.Or(config.Namespace, target.namespace, "weir"),
		logger:    cmp.Or(config.Logger, slog.Default()), timeout: config.Timeout,
	}
	if !plainName.MatchString(r.namespace) {
		return nil, errors.New("cache: Namespace must be " + plainNameRule)
	}
	if r.client, err = target.client(); err != nil {
		return nil, err
	}
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.breaker = &breaker{logger: r.logger, tripped: make(chan struct{}, 1)}
	r.client.AddHook(r.breaker)
	r.client.AddHook(counter{total: &r.total})
	r.running.Go(func() { r.breaker.watch(r.ctx, r.client) })
	return r, nil
}

// Client returns the client for commands of your own. They are counted in a context's [Tally],
// are never retried, and fail with [ErrUnavailable] while Redis is away.
func (r *Redis) Client() redis.UniversalClient { return r.client }

// Key joins the namespace and parts with colons.
func (r *Redis) Key(parts ...string) string { return r.namespace + ":" + strings.Join(parts, ":") }

// Stats returns the client's counters.
func (r *Redis) Stats() RedisStats {
	return RedisStats{
		Up:       !r.breaker.open.Load() && !r.bus.lost.Load(),
		Commands: r.total.Commands(), RoundTrips: r.total.RoundTrips(),
		Failures: r.breaker.failures.Load(), Resubscribes: r.bus.resubscribes.Load(),
	}
}

// Close ends the subscription and closes the connections. Close what uses them first.
func (r *Redis) Close() error {
	r.cancel()
	r.running.Wait()
	if err := r.client.Close(); !errors.Is(err, redis.ErrClosed) {
		return err
	}
	return nil
}

// pause waits for d, and reports whether ctx is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
