package cache

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	// pingAfter is how long the subscription may be silent before it is tested.
	pingAfter = 2 * time.Second
	// replyTimeouts is how many times the configured timeout a subscription gets to answer.
	replyTimeouts = 10
)

// A Subscriber receives a topic's messages. All subscribers share one goroutine, so its
// functions must return quickly, and must not subscribe or unsubscribe.
type Subscriber struct {
	Message func(payload []byte)
	// Resync, if set, is called when the subscription is back after a break. Redis replays
	// nothing, so any number of messages may have been lost.
	Resync func()
}

// bus is one subscription to the whole namespace, shared by every topic.
type bus struct {
	start        sync.Once
	mu           sync.RWMutex
	topics       map[*Subscriber]string
	lost         atomic.Bool
	resubscribes atomic.Uint64
}

// Publish sends payload to the subscribers of topic on every server, this one included. It returns
// the number of servers listening in the namespace, or -1 in a cluster, where no node knows it.
func (r *Redis) Publish(ctx context.Context, topic string, payload []byte) (listeners int, err error) {
	n, err := r.client.Publish(ctx, r.Key(topic), payload).Result()
	if _, cluster := r.client.(*redis.ClusterClient); cluster {
		n = -1
	}
	return int(n), err
}

// Subscribe passes a topic's messages to s until cancel is called. When it returns, either the
// subscription stands or s will get a Resync once it does.
func (r *Redis) Subscribe(topic string, s Subscriber) (cancel func()) {
	b := &r.bus
	b.mu.Lock()
	if b.topics == nil {
		b.topics = map[*Subscriber]string{}
	}
	b.topics[&s] = topic
	b.mu.Unlock()
	b.start.Do(func() {
		tried := make(chan struct{})
		r.running.Go(func() { r.listen(sync.OnceFunc(func() { close(tried) })) })
		<-tried
	})
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.topics, &s)
	}
}

// listen keeps a subscription standing, and calls tried once the first attempt has an outcome.
func (r *Redis) listen(tried func()) {
	defer tried()
	first := true
	subscribed := func() {
		r.bus.lost.Store(false)
		if !first {
			r.bus.resync()
		}
		first = false
		tried()
	}
	for {
		err := r.receive(subscribed)
		if r.ctx.Err() != nil {
			return
		}
		r.bus.lost.Store(true)
		if !r.breaker.open.Load() && !answered(err) {
			r.breaker.trip(err)
		} else if first {
			r.logger.Warn("cannot subscribe to Redis", "error", err)
		}
		first = false
		tried()
		if !pause(r.ctx, retryEvery) {
			return
		}
	}
}

// receive runs one subscription until it fails or falls silent. The health check of go-redis
// never awaits its pong, and so cannot tell a dead connection from a quiet one.
func (r *Redis) receive(subscribed func()) error {
	ctx := unguarded(r.ctx)
	prefix := r.Key()
	subscription := r.client.PSubscribe(ctx, prefix+"*")
	defer subscription.Close()
	defer context.AfterFunc(ctx, func() { _ = subscription.Close() })()
	for awaiting := true; ; {
		patience := pingAfter
		if awaiting {
			patience = replyTimeouts * r.timeout
		}
		received, err := subscription.ReceiveTimeout(ctx, patience)
		if !awaiting && errors.Is(err, os.ErrDeadlineExceeded) {
			awaiting, err = true, subscription.Ping(ctx)
		} else {
			awaiting = false
		}
		if err != nil {
			return err
		}
		switch received := received.(type) {
		case *redis.Subscription:
			subscribed()
		case *redis.Message:
			r.bus.deliver(strings.TrimPrefix(received.Channel, prefix), received.Payload)
		}
	}
}

func (b *bus) deliver(topic, payload string) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for s, wanted := range b.topics {
		if wanted == topic {
			s.Message([]byte(payload))
		}
	}
}

func (b *bus) resync() {
	b.mu.RLock()
	defer b.mu.RUnlock()
	for s := range b.topics {
		if s.Resync != nil {
			s.Resync()
		}
	}
	b.resubscribes.Add(1)
}
