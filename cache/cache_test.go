package cache

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestOneLoadForAThousandCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, o := newCache(t, Config{}), &origin{}
		for round, value := range []string{"", "after expiry"} {
			hold := make(chan struct{})
			o.set(value, nil, hold)
			var callers sync.WaitGroup
			for range 1000 {
				callers.Go(func() { equal(t, "value", o.through(c), value) })
			}
			synctest.Wait()
			close(hold)
			callers.Wait()
			equal(t, "warm value", o.through(c), value)
			equal(t, "reads", o.reads.Load(), int64(round+1))
			time.Sleep(time.Minute)
		}
	})
}

func TestAnEntryInUseIsRefreshedWithoutWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, o := newCache(t, Config{}), &origin{value: "old"}
		o.through(c)
		hold := make(chan struct{})
		o.set("new", nil, hold)
		time.Sleep(50 * time.Second)
		start := time.Now()
		equal(t, "during the refresh", o.through(c), "old")
		equal(t, "wait", time.Since(start), 0)
		close(hold)
		synctest.Wait()
		equal(t, "after it", o.through(c), "new")
		equal(t, "reads", o.reads.Load(), 2)
	})
}

func TestTheLastGoodValueServesWhileTheSourceFails(t *testing.T) {
	for name, tc := range map[string]struct {
		hangs bool
		wait  time.Duration
	}{"error": {false, 0}, "hang": {true, 250 * time.Millisecond}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				c, o := newCache(t, Config{}), &origin{value: "good"}
				o.through(c)
				o.set("", errDown, nil)
				if tc.hangs {
					o.set("", nil, make(chan struct{}))
				}
				time.Sleep(2 * time.Minute)
				var waited time.Duration
				for range 3000 {
					start := time.Now()
					equal(t, "value", o.through(c), "good")
					waited += time.Since(start)
					time.Sleep(10 * time.Millisecond)
				}
				equal(t, "all waiting together", waited, tc.wait)
				if reads := o.reads.Load(); reads > 32 {
					t.Errorf("%d reads of a failing source in 30 s", reads)
				}
				o.set("better", nil, nil)
				time.Sleep(11 * time.Second)
				o.through(c)
				synctest.Wait()
				equal(t, "after recovery", o.through(c), "better")
			})
		})
	}
}

func TestAStaleValueEndsAndErrorsAreNotCached(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, o := newCache(t, Config{}), &origin{value: "good"}
		o.through(c)
		o.set("", errDown, nil)
		time.Sleep(62 * time.Minute)
		equal(t, "an hour on", o.through(c), "error: "+errDown.Error())
		o.set("back", nil, nil)
		equal(t, "at once after recovery", o.through(c), "back")
	})
}

func TestOneCallersCancellationSparesTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hold := make(chan struct{})
		c, o := newCache(t, Config{}), &origin{value: "v", hold: hold}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := c.Get(ctx, "k", o.load); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		time.AfterFunc(time.Second, func() { close(hold) })
		equal(t, "value", o.through(c), "v")
		equal(t, "reads", o.reads.Load(), 1)
	})
}

func TestAPanicIsAnError(t *testing.T) {
	_, err := newCache(t, Config{}).Get(t.Context(), "k", func(context.Context) (string, error) { panic("oops") })
	if err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}

func TestRandomKeysStayWithinMaxBytes(t *testing.T) {
	c := newCache(t, Config{MaxBytes: 100 << 10})
	for i := range 2000 {
		_, _ = c.Get(t.Context(), strconv.Itoa(i), func(context.Context) (string, error) { return strings.Repeat("x", 1024), nil })
	}
	held := 0
	for i := range 2000 {
		if c.memory.get(strconv.Itoa(i)) != nil {
			held++
		}
	}
	if held == 0 || held > 100 {
		t.Errorf("100 KiB hold %d values of 1 KiB", held)
	}
}

func TestSizeFollowsReferencesOnce(t *testing.T) {
	type node struct {
		next  *node
		texts map[string][]string
		extra any
	}
	big := strings.Repeat("x", 10000)
	n := &node{texts: map[string][]string{"a": {big}}, extra: []byte(big)}
	n.next = n
	if size := sizeOf(n); size < 20000 || size > 21000 {
		t.Errorf("two values of 10,000 bytes weigh %d", size)
	}
}

func TestNewNamesWhatIsWrong(t *testing.T) {
	r := connect(t, RedisConfig{URL: "unix://" + t.TempDir() + "/none.sock"})
	type partlyHidden struct {
		When  time.Time
		price int //nolint:unused // the field under test
	}
	for want, config := range map[string]Config{
		"Lifetime": {Lifetime: -1}, "MaxBytes": {MaxBytes: -1}, "Name": {Redis: r}, "partlyHidden.price": {Name: "n", Redis: r},
	} {
		if _, err := New[[]partlyHidden](config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

func TestCloseMayRaceGet(t *testing.T) {
	c, o := newCache(t, Config{}), &origin{value: "v"}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for i := 0; ; i++ {
				if _, err := c.Get(t.Context(), strconv.Itoa(i), o.load); errors.Is(err, ErrClosed) {
					return
				}
			}
		})
	}
	o.through(c)
	c.Close()
	callers.Wait()
}
