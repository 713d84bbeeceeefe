package cache

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unsafe"
)

func TestOneLoadForAThousandCallers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := &origin{}
		c := o.cache(t, Config{})
		for round, value := range []string{"", "after expiry"} {
			hold := make(chan struct{})
			o.set(value, nil, hold)
			var callers sync.WaitGroup
			for range 1000 {
				callers.Go(func() { equal(t, "value", get(c), value) })
			}
			synctest.Wait()
			close(hold)
			callers.Wait()
			equal(t, "warm value", get(c), value)
			equal(t, "reads", o.reads.Load(), int64(round+1))
			time.Sleep(time.Minute)
		}
	})
}

func TestAnEntryInUseIsRefreshedWithoutWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := &origin{value: "old"}
		c := o.cache(t, Config{})
		get(c)
		hold := make(chan struct{})
		o.set("new", nil, hold)
		time.Sleep(50 * time.Second)
		start := time.Now()
		equal(t, "during the refresh", get(c), "old")
		equal(t, "wait", time.Since(start), 0)
		close(hold)
		synctest.Wait()
		equal(t, "after it", get(c), "new")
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
				o := &origin{value: "good"}
				c := o.cache(t, Config{})
				get(c)
				o.set("", errDown, nil)
				if tc.hangs {
					o.set("", nil, make(chan struct{}))
				}
				time.Sleep(2 * time.Minute)
				var waited time.Duration
				for range 3000 {
					start := time.Now()
					equal(t, "value", get(c), "good")
					waited += time.Since(start)
					time.Sleep(10 * time.Millisecond)
				}
				equal(t, "all waiting together", waited, tc.wait)
				if reads := o.reads.Load(); reads > 32 {
					t.Errorf("%d reads of a failing source in 30 s", reads)
				}
				o.set("better", nil, nil)
				time.Sleep(11 * time.Second)
				get(c)
				synctest.Wait()
				equal(t, "after recovery", get(c), "better")
			})
		})
	}
}

func TestAStaleValueEndsAndErrorsAreNotCached(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		o := &origin{value: "good"}
		c := o.cache(t, Config{})
		get(c)
		o.set("", errDown, nil)
		time.Sleep(62 * time.Minute)
		equal(t, "an hour on", get(c), "error: "+errDown.Error())
		o.set("back", nil, nil)
		equal(t, "at once after recovery", get(c), "back")
	})
}

func TestNotFoundReplacesTheLastGoodValue(t *testing.T) {
	for name, age := range map[string]time.Duration{"refreshed": 50 * time.Second, "expired": 2 * time.Minute} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				o := &origin{value: "kettle"}
				c := o.cache(t, Config{})
				get(c)
				o.set("half a row", fmt.Errorf("product 7: %w", ErrNotFound), nil)
				time.Sleep(age)
				if age < time.Minute {
					equal(t, "within its lifetime", get(c), "kettle")
					synctest.Wait()
				}
				equal(t, "once deleted", get(c), notFound)
				item, err := c.Fetch(t.Context(), "k")
				equal(t, "Fetch", err, ErrNotFound)
				equal(t, "its value", item.Value, "")
				equal(t, "again", get(c), notFound)
				equal(t, "reads", o.reads.Load(), 2)
				equal(t, "failures", c.Stats().LoadErrors, 0)

				o.set("", errDown, nil)
				time.Sleep(2 * time.Minute)
				equal(t, "while the source fails", get(c), notFound)
				o.set("restocked", nil, nil)
				equal(t, "Invalidate", c.Invalidate(t.Context(), "k"), nil)
				equal(t, "once it exists again", get(c), "restocked")
			})
		})
	}
}

func TestADeletedRowEndsTheLastGoodValue(t *testing.T) {
	for _, age := range []time.Duration{50 * time.Second, 2 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			o := &origin{value: "kettle"}
			c := o.cache(t, Config{})
			get(c)
			o.set("", fmt.Errorf("product 7: %w", sql.ErrNoRows), nil)
			if time.Sleep(age); age < time.Minute {
				equal(t, "within its lifetime", get(c), "kettle")
				synctest.Wait()
			}
			if value, err := c.Get(t.Context(), "k"); !errors.Is(err, sql.ErrNoRows) {
				t.Errorf("after %v: got %q, %v", age, value, err)
			}
			o.set("", errDown, nil)
			equal(t, "while the source fails", get(c), "error: "+errDown.Error())
		})
	}
}

func TestOneCallersCancellationSparesTheOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hold := make(chan struct{})
		o := &origin{value: "v", hold: hold}
		c := o.cache(t, Config{})
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := c.Get(ctx, "k"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		time.AfterFunc(time.Second, func() { close(hold) })
		equal(t, "value", get(c), "v")
		equal(t, "reads", o.reads.Load(), 1)
	})
}

func TestAPanicIsAnError(t *testing.T) {
	c, _ := New(Config{}, func(context.Context, string) (string, error) { panic("oops") })
	defer c.Close()
	_, err := c.Get(t.Context(), "k")
	if err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}

func TestRandomKeysStayWithinMaxBytes(t *testing.T) {
	c := (&origin{value: strings.Repeat("x", 1024)}).cache(t, Config{MaxBytes: 100 << 10})
	for i := range 2000 {
		_, _ = c.Get(t.Context(), strconv.Itoa(i))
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

func TestNewNamesWhatIsWrong(t *testing.T) {
	r := connect(t, RedisConfig{URL: "unix://" + t.TempDir() + "/none.sock"})
	type partlyHidden struct {
		When  time.Time
		price int //nolint:unused // the field under test
	}
	for want, config := range map[string]Config{
		"Lifetime": {Lifetime: -1}, "MaxBytes": {MaxBytes: -1}, "Name": {Redis: r}, "partlyHidden.price": {Name: "n", Redis: r},
	} {
		if _, err := New(config, func(context.Context, string) ([]partlyHidden, error) { return nil, nil }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

func TestAValueThatRedisWouldRetypeIsRefused(t *testing.T) {
	config := Config{Name: "n", Redis: connect(t, RedisConfig{URL: "unix://" + t.TempDir() + "/none.sock"})}
	_, err := New(config, func(context.Context, string) (map[string]any, error) { return nil, nil })
	if err == nil || !strings.Contains(err.Error(), "interface") {
		t.Errorf("an int in a map[string]any would reach other servers as a float64, and New gave %v", err)
	}
	c, err := New(config, func(context.Context, string) (map[string]json.RawMessage, error) { return nil, nil })
	if err != nil {
		t.Fatal(err)
	}
	c.Close()
}

func TestCloseMayRaceGet(t *testing.T) {
	o := &origin{value: "v"}
	c := o.cache(t, Config{})
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			for i := 0; ; i++ {
				if _, err := c.Get(t.Context(), strconv.Itoa(i)); errors.Is(err, ErrClosed) {
					return
				}
			}
		})
	}
	get(c)
	c.Close()
	callers.Wait()
}

func TestALoadKeepsItsKeyWhenTheCallerReusesTheBytes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, _ := New(Config{}, func(_ context.Context, user string) (string, error) {
			time.Sleep(time.Second)
			return "profile of " + user, nil
		})
		defer c.Close()
		_, _ = c.Get(t.Context(), "ann")
		time.Sleep(50 * time.Second)

		buffer := []byte("ann") // as Fiber holds a request's parameters
		_, _ = c.Get(t.Context(), unsafe.String(&buffer[0], len(buffer)))
		copy(buffer, "bob")
		time.Sleep(20 * time.Second)
		profile, _ := c.Get(t.Context(), "ann")
		equal(t, "after the background refresh", profile, "profile of ann")
		equal(t, "loads", c.Stats().Loads, 2)
	})
}
