package session

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/weir/weir/internal/database"
)

const (
	secretName = "session"
	// syncEvery is how long a server may go without seeing a new key, or a session that another has ended.
	syncEvery   = 2 * time.Second
	syncTimeout = 10 * time.Second
	// keyDelay is how long a new key waits before it seals, so that every server can open what it seals.
	keyDelay = 5 * syncEvery
)

// A Keeper seals and opens the sessions of one site. It is safe for concurrent use.
type Keeper struct {
	db       *database.DB
	lifetime time.Duration
	now      func() time.Time
	keys     atomic.Pointer[keys]
	newest   [32]byte // the key that was read last; only sync touches it
	ended    endedSet
	wake     chan struct{}
}

type keys struct {
	opening []key // newest first
	sealing int   // an index into opening
}

// NewKeeper reads the keys, and makes the first if there is none. Call [Keeper.Run] to keep up with other servers.
func NewKeeper(ctx context.Context, db *database.DB, lifetime time.Duration) (*Keeper, error) {
	k := &Keeper{db: db, lifetime: lifetime, now: time.Now, wake: make(chan struct{}, 1)}
	return k, k.sync(ctx)
}

// Rotate gives the site a new key. Cookies under earlier keys stay valid unless revoke is set.
func Rotate(ctx context.Context, db *database.DB, revoke bool) error {
	return db.RotateSecret(ctx, secretName, revoke)
}

// End makes every cookie of a session invalid: at once on this server, and within seconds on the others.
func (k *Keeper) End(s State) {
	if s.id == 0 {
		return
	}
	// Another server may yet renew the cookie before it hears of this.
	k.ended.end(s.id, k.now().Add(k.lifetime+clockSkew))
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

// Run exchanges keys and ended sessions with the database until ctx ends.
func (k *Keeper) Run(ctx context.Context, log *slog.Logger) {
	ticker, warning := time.NewTicker(syncEvery), rate.Sometimes{Interval: time.Minute}
	defer ticker.Stop()
	try := func(ctx context.Context, step func(context.Context) error) {
		limited, cancel := context.WithTimeout(ctx, syncTimeout)
		defer cancel()
		if err := step(limited); err != nil && ctx.Err() == nil {
			warning.Do(func() {
				log.Warn("sessions cannot reach the database; other servers will hear late of those that end", "error", err)
			})
		}
	}
	for {
		select {
		case <-ticker.C:
			try(ctx, k.sync)
		case <-k.wake:
			try(ctx, k.storeEnded)
		case <-ctx.Done():
			try(context.WithoutCancel(ctx), k.storeEnded)
			return
		}
	}
}

func (k *Keeper) sync(ctx context.Context) error {
	return errors.Join(k.readKeys(ctx), k.storeEnded(ctx), k.readEnded(ctx))
}

func (k *Keeper) readKeys(ctx context.Context) error {
	secrets, err := k.db.Secrets(ctx, secretName)
	if err != nil {
		return err
	}
	if k.newest != secrets[0].Value { // perhaps by a restore, which brings sessions that ended long ago
		k.newest, k.ended.readAt = secrets[0].Value, time.Time{}
	}
	var read keys
	for i, secret := range secrets {
		read.opening = append(read.opening, newKey(secret))
		age := k.now().Sub(secret.Created)
		if age < keyDelay && i+1 < len(secrets) {
			read.sealing = i + 1
		}
		if age > keyDelay+k.lifetime {
			break // all that earlier keys sealed has expired
		}
	}
	k.keys.Store(&read)
	return nil
}

func newKey(secret database.Secret) key {
	block, _ := aes.NewCipher(secret.Value[:])     // fails only for a key of another size
	aead, _ := cipher.NewGCMWithRandomNonce(block) // and this only for another cipher
	return key{byte(secret.Generation), aead}
}
