package cache

import (
	"bytes"
	"errors"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/weir/weir/internal/testenv"
)

func TestTheBreakerOpensAndCloses(t *testing.T) {
	t.Parallel()
	link := testenv.NewLink(t, testenv.Redis(t).Addr)
	r := connect(t, RedisConfig{URL: "redis://" + link.Addr, Timeout: 200 * time.Millisecond})
	link.Cut()
	for range tripAfter {
		if err := r.Client().Get(t.Context(), "k").Err(); err == nil || errors.Is(err, ErrUnavailable) {
			t.Fatalf("got %v, want a timeout", err)
		}
	}
	equal(t, "a command", r.Client().Get(t.Context(), "k").Err(), ErrUnavailable)
	pipe := r.Client().Pipeline()
	get := pipe.Get(t.Context(), "k")
	_, _ = pipe.Exec(t.Context())
	equal(t, "a pipeline", get.Err(), ErrUnavailable)

	link.Mend()
	testenv.Eventually(t, "the breaker closes by itself", func() bool { return r.Stats().Up })
}

func TestRepliesThatSayNoLeaveTheBreakerClosed(t *testing.T) {
	t.Parallel()
	r := connect(t, RedisConfig{URL: testenv.Redis(t).URL})
	for range 2 * tripAfter {
		r.Client().Get(t.Context(), "absent")
		r.Client().Do(t.Context(), "nonsense")
	}
	equal(t, "failures", r.Stats().Failures, 0)
}

func TestASilentlyDeadSubscriptionIsReplaced(t *testing.T) {
	t.Parallel()
	direct := testenv.Redis(t)
	link := testenv.NewLink(t, direct.Addr)
	r := connect(t, RedisConfig{URL: "redis://" + link.Addr, Timeout: 100 * time.Millisecond})
	var resyncs, messages atomic.Int64
	defer r.Subscribe("topic", Subscriber{Message: func([]byte) { messages.Add(1) }, Resync: func() { resyncs.Add(1) }})()
	testenv.Eventually(t, "it is subscribed", func() bool { return r.Stats().Up })
	before := resyncs.Load()

	link.Cut()
	link.Mend()
	testenv.Eventually(t, "it resubscribes", func() bool { return resyncs.Load() > before })
	// With so short a timeout a busy machine may lose the new subscription too, and a message with it.
	publisher := connect(t, RedisConfig{URL: direct.URL})
	testenv.Eventually(t, "messages arrive again", func() bool {
		_, _ = publisher.Publish(t.Context(), "topic", nil)
		return messages.Load() > 0
	})
}

func TestTheHookCountsCommandsAndRoundTrips(t *testing.T) {
	t.Parallel()
	client := redis.NewClient(&redis.Options{Addr: testenv.Redis(t).Addr, PipelinePoolSize: -1})
	defer client.Close()
	client.AddHook(CountingHook())
	client.Ping(t.Context())

	var tally Tally
	ctx := WithTally(t.Context(), &tally)
	client.Get(ctx, "a")
	_, _ = client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		pipe.Get(ctx, "b")
		pipe.Get(ctx, "c")
		return nil
	})
	equal(t, "commands", tally.Commands(), 3)
	equal(t, "round trips", tally.RoundTrips(), 2)
}

func TestBadURLsAreRefusedWithoutBeingQuoted(t *testing.T) {
	for _, url := range []string{
		"", "localhost:6379", "http://:hunter2@localhost", "redis://:hunter2@localhost:port", "redis://:hunter2%zz@localhost",
		"redis://:1/hunter2@localhost", "redis://:1#hunter2@localhost", "redis://:1?hunter2@localhost", "redis+ring://:hunter2@localhost",
		"redis+sentinel://:hunter2@localhost", "redis://:hunter2@localhost?ca_file=x", "redis://:hunter2@localhost?namespace=a*",
	} {
		r, err := Connect(RedisConfig{URL: url})
		if err == nil {
			_ = r.Close()
			t.Errorf("%q was accepted", url)
		} else if strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: the error has the password: %v", url, err)
		}
	}
}

func TestPasswords(t *testing.T) {
	t.Parallel()
	addr := testenv.Redis(t, "--requirepass", "s3cret/pw").Addr
	sharesAndInvalidates(t, "redis://:s3cret%2Fpw@"+addr+"/2")

	var log bytes.Buffer
	r := connect(t, RedisConfig{URL: "redis://:hunter2@" + addr, Logger: slog.New(slog.NewTextHandler(&log, nil))})
	r.Subscribe("topic", Subscriber{})()
	equal(t, "up with the wrong password", r.Stats().Up, false)
	_ = r.Close()
	if !strings.Contains(log.String(), "WRONGPASS") || strings.Contains(log.String(), "hunter2") {
		t.Errorf("the log must give the cause and not the password: %s", &log)
	}
}
