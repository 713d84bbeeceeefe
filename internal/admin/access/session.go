package access

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"github.com/weir/weir/internal/database"
)

// StartSession returns the secret of a new session of t, which every server honours until it expires.
func (k *Keyring) StartSession(ctx context.Context, t Token, expires time.Time) (secret string, err error) {
	subject := t.Name
	if t.Name == OwnerName {
		subject = k.ownerSubject
	}
	secret = rand.Text()
	err = k.db.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM weir_sessions WHERE expires <= $1`, time.Now().UnixMicro()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO weir_sessions VALUES ($1, $2, $3)`, database.Digest(secret), subject, expires.UnixMicro())
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Session returns the token of a live session, or [ErrNotFound].
func (k *Keyring) Session(ctx context.Context, secret string) (Token, error) {
	if secret == "" {
		return Token{}, ErrNotFound
	}
	var subject string
	err := k.db.Reader.QueryRowContext(ctx, `SELECT subject FROM weir_sessions WHERE digest = $1 AND expires > $2`,
		database.Digest(secret), time.Now().UnixMicro()).Scan(&subject)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return Token{}, ErrNotFound
	case err != nil:
		return Token{}, err
	case subject == k.ownerSubject:
		return owner, nil
	}
	return k.find(ctx, `WHERE name = $1`, subject)
}

// EndSession ends a session, if there is one.
func (k *Keyring) EndSession(ctx context.Context, secret string) error {
	return k.db.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM weir_sessions WHERE digest = $1`, database.Digest(secret))
		return err
	})
}

func endSessions(ctx context.Context, tx *sql.Tx, name string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM weir_sessions WHERE subject = $1`, name)
	return err
}
