package session

import (
	"bytes"
	"context"
	"crypto/rand"
	"log/slog"
	"maps"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestMain(m *testing.M) { testenv.RunWithoutLeaks(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

const lifetime = 10 * time.Hour

// newKeeper returns a keeper with a key of its own and no database.
func newKeeper() *Keeper {
	k, secret := &Keeper{lifetime: lifetime, now: time.Now}, database.Secret{}
	must(rand.Read(secret.Value[:]))
	k.keys.Store(&keys{opening: []key{newKey(secret)}})
	return k
}

// at sets the keeper's clock ahead, and lets it read its database if it has one.
func (k *Keeper) at(ahead time.Duration) *Keeper {
	k.now = func() time.Time { return time.Now().Add(ahead) }
	if k.db != nil {
		must(0, k.sync(context.Background()))
	}
	return k
}

func (k *Keeper) cookie(s State) string { return CookieName + "=" + must(k.Seal(s)) }

var ann = State{}.With("user", "ann")

func TestValuesSurviveTheCookie(t *testing.T) {
	k := newKeeper()
	rapid.Check(t, func(t *rapid.T) {
		state, want := State{}, map[string]string{}
		for range rapid.IntRange(0, 8).Draw(t, "changes") {
			name, value := rapid.StringN(0, 1, 2).Draw(t, "name"), string(rapid.SliceOfN(rapid.Byte(), 0, 300).Draw(t, "value"))
			if state, want[name] = state.With(name, value), value; value == "" {
				delete(want, name)
			}
		}
		if got := maps.Collect(k.Open("a=b; " + k.cookie(state) + "; c=d").all()); !maps.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	})
}

func TestOnlyAGenuineCookieOpens(t *testing.T) {
	k := newKeeper()
	cookie, foreign := k.cookie(ann), newKeeper().cookie(ann)
	for i := range cookie {
		for _, changed := range []string{cookie[:i], cookie[:i] + string(cookie[i]^1) + cookie[i+1:]} {
			if !k.Open(changed).Empty() {
				t.Errorf("%s opens", changed)
			}
		}
	}
	if !k.Open(foreign).Empty() || k.Open(foreign+"; "+cookie).Get("user") != "ann" {
		t.Error("another site's cookie counts")
	}
}

func TestTheLargestSessionFitsABrowser(t *testing.T) {
	k := newKeeper()
	if line := k.cookie(State{}.With("a", strings.Repeat("x", maxPairs-4))) + "; Path=/a-long-base-path; Max-Age=31536000; HttpOnly; Secure; SameSite=Lax"; len(line) > 4096 {
		t.Errorf("the line has %d bytes", len(line))
	}
	if _, err := k.Seal(ann.With("cart", strings.Repeat("x", maxPairs))); err == nil || !strings.Contains(err.Error(), `"cart"`) {
		t.Errorf("got %v", err)
	}
}

func TestCookiesExpireUnlessRenewed(t *testing.T) {
	k := newKeeper()
	first := k.cookie(ann)
	if k.Open(first).Due || !k.at(2*time.Hour).Open(first).Due {
		t.Error("it is not due exactly when old")
	}
	renewed := k.cookie(k.Open(first))
	if !k.at(11*time.Hour).Open(first).Empty() || k.Open(renewed).Empty() {
		t.Error("the wrong cookie has expired")
	}
	if k.lifetime *= 10; !k.Open(first).Empty() {
		t.Error("a longer lifetime revives a cookie")
	}
	if k.lifetime = time.Hour; !k.Open(renewed).Empty() {
		t.Error("a shorter lifetime does not hold")
	}
}

func TestServersAgree(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, db := t.Context(), database.Of(storetest.Open(t, config))
		a, b := must(NewKeeper(ctx, db, lifetime)), must(NewKeeper(ctx, db, lifetime))
		old, ended := a.cookie(ann), a.cookie(ann)
		later := b.cookie(b.Open(ended).With("cart", "1"))
		a.End(a.Open(ended))
		stopped, stop := context.WithCancel(ctx)
		stop()
		a.Run(stopped, slog.Default())
		for _, k := range []*Keeper{a, b.at(0), must(NewKeeper(ctx, db, lifetime))} {
			if !k.Open(ended).Empty() || !k.Open(later).Empty() || k.Open(old).Empty() {
				t.Error("the wrong session has ended")
			}
		}

		must(0, Rotate(ctx, db, false))
		if b.Open(a.at(0).cookie(ann)).Empty() {
			t.Error("a key is used before every server has it")
		}
		moved := a.at(time.Minute).Open(old)
		fresh := a.cookie(moved)
		if !moved.Due || fresh[:len(CookieName)+3] == old[:len(CookieName)+3] || b.at(0).Open(fresh).Get("user") != "ann" {
			t.Error("a session did not move to the new key")
		}
		if keys := a.at(2 * lifetime).keys.Load(); len(keys.opening) != 1 {
			t.Errorf("%d keys are left after a lifetime", len(keys.opening))
		}
		if left := must(database.Column[int64](ctx, db.Reader, `SELECT id FROM weir_ended_sessions`)); len(left) != 0 {
			t.Errorf("expired sessions are kept: %v", left)
		}
		must(0, Rotate(ctx, db, true))
		if !b.at(0).Open(fresh).Empty() || b.Open(b.cookie(ann)).Empty() {
			t.Error("revoking the keys did not start afresh")
		}
	})
}

func TestARestoreSignsNobodyBackIn(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, s := t.Context(), storetest.Open(t, config)
		db := database.Of(s)
		k := must(NewKeeper(ctx, db, lifetime)).at(-time.Hour)
		before, after, live := k.cookie(ann), k.cookie(ann), k.cookie(ann)
		k.End(k.Open(before))
		k.at(-time.Hour)
		var backup bytes.Buffer
		must(s.Backup(ctx, &backup))
		restore := func(into *store.Store) {
			must(into.Restore(ctx, bytes.NewReader(backup.Bytes()), store.RestoreOptions{Replace: true}))
		}

		empty := storetest.Open(t, store.Config{Dir: t.TempDir()})
		running := must(NewKeeper(ctx, database.Of(empty), lifetime))
		if restore(empty); !running.at(0).Open(before).Empty() || running.Open(live).Empty() {
			t.Error("a running server has not taken in the backup's sessions")
		}

		k.End(k.Open(after))
		k.at(0)
		restore(s)
		if k := must(NewKeeper(ctx, db, lifetime)); !k.Open(before).Empty() || !k.Open(after).Empty() || k.Open(live).Empty() {
			t.Error("a session that ended after the backup is back")
		}

		must(0, Rotate(ctx, db, true))
		fresh := k.at(0).cookie(ann)
		if restore(s); !k.at(0).Open(live).Empty() || k.Open(fresh).Empty() {
			t.Error("a key that was revoked after the backup is back")
		}
	})
}

func BenchmarkOpen(b *testing.B) {
	k := newKeeper()
	header := "_ga=GA1.1.1234567890.1234567890; " + k.cookie(ann.With("cart", "17:2,4:1"))
	b.ReportAllocs()
	for b.Loop() {
		if k.Open(header).Get("user") != "ann" {
			b.Fatal("it did not open")
		}
	}
}
