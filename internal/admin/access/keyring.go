package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/internal/database"
)

var (
	// ErrNotFound means that there is no such token or session, or that it has ended.
	ErrNotFound = errors.New("no token")
	// ErrExists means that a token of that name exists already.
	ErrExists = errors.New("there is already a token")
	// ErrInvalid means that a new token's name, role or locales are not allowed.
	ErrInvalid = errors.New("invalid token")
)

// ownerMark starts the subject of the owner's sessions, and no token's name.
const ownerMark = "#"

var owner = Token{Name: OwnerName, Role: Admin}

// A Keyring is a site's tokens and sessions. It is safe for concurrent use.
type Keyring struct {
	db *database.DB
	// ownerSubject stands for the owner's secret in sessions, which therefore end when it changes.
	ownerSubject string
}

// New returns the keyring in db. With an empty ownerSecret, nobody is the owner.
func New(db *database.DB, ownerSecret string) *Keyring {
	return &Keyring{db: db, ownerSubject: subjectOf(ownerSecret)}
}

func subjectOf(secret string) string { return ownerMark + database.Digest(secret) }

// Create checks and stores a token, and returns its secret.
func (k *Keyring) Create(ctx context.Context, t Token) (secret string, err error) {
	if err := t.check(); err != nil {
		return "", err
	}
	locales, err := canonical(t.Locales)
	if err != nil {
		return "", err
	}
	secret = "weir_" + rand.Text()
	err = k.db.Write(ctx, func(tx *sql.Tx) error {
		taken := fmt.Errorf("%w named %q", ErrExists, t.Name)
		err := database.ExecOne(ctx, tx, taken, `INSERT INTO weir_tokens VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			t.Name, database.Digest(secret), string(t.Role), database.List(locales), time.Now().UnixMicro())
		if err != nil {
			return err
		}
		// A sign-in that overlapped the revocation of an earlier token of this name has left a session.
		return endSessions(ctx, tx, t.Name)
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// List returns the named tokens, oldest first. The slice is never nil.
func (k *Keyring) List(ctx context.Context) ([]Token, error) {
	return k.query(ctx, `ORDER BY created, name`)
}

// Authenticate returns the token that has this secret, or [ErrNotFound]. The owner's needs no database.
func (k *Keyring) Authenticate(ctx context.Context, secret string) (Token, error) {
	if secret == "" {
		return Token{}, ErrNotFound
	}
	if subtle.ConstantTimeCompare([]byte(subjectOf(secret)), []byte(k.ownerSubject)) == 1 {
		return owner, nil
	}
	return k.find(ctx, `WHERE digest = $1`, database.Digest(secret))
}

// Revoke deletes a token and ends its sessions.
func (k *Keyring) Revoke(ctx context.Context, name string) error {
	unknown := fmt.Errorf("%w is named %q", ErrNotFound, name)
	if !database.Storable(name) {
		return unknown
	}
	return k.db.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `INSERT INTO weir_revoked_tokens SELECT digest FROM weir_tokens WHERE name = $1 ON CONFLICT DO NOTHING`, name); err != nil {
			return err
		}
		if err := database.ExecOne(ctx, tx, unknown, `DELETE FROM weir_tokens WHERE name = $1`, name); err != nil {
			return err
		}
		return endSessions(ctx, tx, name)
	})
}

func (k *Keyring) find(ctx context.Context, clause string, args ...any) (Token, error) {
	found, err := k.query(ctx, clause, args...)
	if err != nil {
		return Token{}, err
	}
	if len(found) == 0 {
		return Token{}, ErrNotFound
	}
	return found[0], nil
}

func (k *Keyring) query(ctx context.Context, clause string, args ...any) ([]Token, error) {
	tokens := []Token{}
	err := database.Each(ctx, k.db.Reader, func(rows *sql.Rows) error {
		var t Token
		err := rows.Scan(&t.Name, &t.Role, database.ScanList(&t.Locales), database.ScanTime(&t.Created))
		tokens = append(tokens, t)
		return err
	}, `SELECT name, role, locales, created FROM weir_tokens `+clause, args...)
	return tokens, err
}
