package cache

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9/logging"
	"github.com/weir/weir/internal/testenv"
)

func TestMain(m *testing.M) {
	logging.Disable()
	slog.SetDefault(slog.New(slog.DiscardHandler))
	testenv.RunWithoutLeaks(m)
}

var errDown = errors.New("the source is down")

// notFound is what get makes of ErrNotFound.
const notFound = "error: not found"

// An origin is a source of one value that counts its reads, and can fail or be held.
type origin struct {
	mu    sync.Mutex
	value string
	err   error
	hold  chan struct{}
	reads atomic.Int64
}

func (o *origin) set(value string, err error, hold chan struct{}) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.value, o.err, o.hold = value, err, hold
}

// load reads first and waits afterwards, like a slow reply.
func (o *origin) load(ctx context.Context, _ string) (string, error) {
	o.mu.Lock()
	value, err, hold := o.value, o.err, o.hold
	o.mu.Unlock()
	o.reads.Add(1)
	if hold != nil {
		select {
		case <-hold:
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
	return value, err
}

func get(c *Cache[string]) string {
	value, err := c.Get(context.Background(), "k")
	if err != nil {
		return "error: " + err.Error()
	}
	return value
}

func (o *origin) cache(t *testing.T, config Config) *Cache[string] {
	t.Helper()
	config.Name = "test"
	c, err := New(config, o.load)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	return c
}

// connect allows for a starved machine unless the test sets a timeout.
func connect(t *testing.T, config RedisConfig) *Redis {
	t.Helper()
	if config.Timeout == 0 {
		config.Timeout = 5 * time.Second
	}
	r, err := Connect(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = r.Close() })
	return r
}

// server is a cache with a Redis client of its own, as another process would have.
func (o *origin) server(t *testing.T, url string) *Cache[string] {
	t.Helper()
	return o.cache(t, Config{Redis: connect(t, RedisConfig{URL: url})})
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}
