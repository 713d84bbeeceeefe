package access_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/testenv/storetest"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func open(t *testing.T, config store.Config, ownerSecret string) *access.Keyring {
	return access.New(database.Of(storetest.Open(t, config)), ownerSecret)
}

func TestTokensAndSessions(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, a, b := t.Context(), open(t, config, ""), open(t, config, "")
		secret := must(a.Create(ctx, access.Token{Name: "pl", Role: access.Editor, Locales: []string{"PL", "pt_br"}}))
		if _, err := b.Create(ctx, access.Token{Name: "pl", Role: access.Admin}); !errors.Is(err, access.ErrExists) {
			t.Errorf("a second token of one name: %v", err)
		}
		pl := must(b.Authenticate(ctx, secret))
		if pl.Name != "pl" || pl.Role != access.Editor || !slices.Equal(pl.Locales, []string{"pl", "pt-BR"}) || time.Since(pl.Created) > time.Hour {
			t.Errorf("got %+v", pl)
		}
		other := must(a.Authenticate(ctx, must(a.Create(ctx, access.Token{Name: "other", Role: access.Admin}))))
		later := time.Now().Add(time.Hour)
		live, ended := must(a.StartSession(ctx, pl, later)), must(a.StartSession(ctx, other, later))
		expired := must(a.StartSession(ctx, other, time.Now().Add(-time.Second)))
		if got := must(b.Session(ctx, live)); got.Name != "pl" {
			t.Errorf("the session is of %+v", got)
		}
		var stored string
		row := storetest.Open(t, config).DB().QueryRow(`SELECT t.digest || s.digest FROM weir_tokens t JOIN weir_sessions s ON s.subject = t.name WHERE t.name = 'pl'`)
		if err := row.Scan(&stored); err != nil || strings.Contains(stored, secret) || strings.Contains(stored, live) {
			t.Errorf("stored %q, %v", stored, err)
		}
		if err := errors.Join(b.EndSession(ctx, ended), b.Revoke(ctx, "pl")); err != nil {
			t.Fatal(err)
		}
		for _, gone := range []string{secret, live, ended, expired, "", "\x00"} {
			_, asToken := a.Authenticate(ctx, gone)
			_, asSession := a.Session(ctx, gone)
			if !errors.Is(asToken, access.ErrNotFound) || !errors.Is(asSession, access.ErrNotFound) {
				t.Errorf("%q: %v, %v", gone, asToken, asSession)
			}
		}
		for _, name := range []string{"pl", "\x00"} {
			if err := a.Revoke(ctx, name); !errors.Is(err, access.ErrNotFound) {
				t.Errorf("revoking %q: %v", name, err)
			}
		}
	})
}

func TestANewTokenInheritsNoSession(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		ctx, keys := t.Context(), open(t, config, "")
		signingIn := must(keys.Authenticate(ctx, must(keys.Create(ctx, access.Token{Name: "agency", Role: access.Editor}))))
		if err := keys.Revoke(ctx, "agency"); err != nil {
			t.Fatal(err)
		}
		session := must(keys.StartSession(ctx, signingIn, time.Now().Add(time.Hour)))
		must(keys.Create(ctx, access.Token{Name: "agency", Role: access.Admin}))
		if got, err := keys.Session(ctx, session); !errors.Is(err, access.ErrNotFound) {
			t.Errorf("the revoked token's session is now of %+v, %v", got, err)
		}
	})
}

func TestInvalidTokensAreNotStored(t *testing.T) {
	keys := open(t, store.Config{Dir: t.TempDir()}, "")
	for _, token := range []access.Token{
		{Name: strings.Repeat("x", 65), Role: access.Admin},
		{Name: "\xff", Role: access.Admin},
		{Name: " x", Role: access.Admin},
		{Name: "x"},
		{Name: "x", Role: access.Editor, Locales: []string{"not a tag"}},
	} {
		if _, err := keys.Create(t.Context(), token); !errors.Is(err, access.ErrInvalid) {
			t.Errorf("%+v: %v", token, err)
		}
	}
	if tokens := must(keys.List(t.Context())); len(tokens) > 0 {
		t.Errorf("stored %+v", tokens)
	}
}
