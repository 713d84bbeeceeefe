package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"github.com/weir/weir/internal/database"
)

// A Token is a named credential for the admin API. The store does not interpret Role and Locales.
type Token struct {
	Name    string    `json:"name"`
	Role    string    `json:"role"`
	Locales []string  `json:"locales,omitempty"`
	Created time.Time `json:"created"`
}

// CreateToken stores a token and returns its secret, of which only a hash is kept.
// The secret has 128 random bits, so a fast hash protects it.
func (s *Store) CreateToken(ctx context.Context, t Token) (secret string, err error) {
	if !storable(t.Name, t.Role) {
		return "", ErrText
	}
	secret = "weir_" + rand.Text()
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		return database.ExecOne(ctx, tx, ErrExists, `INSERT INTO weir_tokens VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
			t.Name, database.Digest(secret), t.Role, listColumn(t.Locales), time.Now().UnixMicro())
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Tokens returns all tokens, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]Token, error) {
	return s.tokens(ctx, `ORDER BY created, name`)
}

// Authenticate returns the token that has this secret, or [ErrNotFound].
func (s *Store) Authenticate(ctx context.Context, secret string) (Token, error) {
	found, err := s.tokens(ctx, `WHERE digest = $1`, database.Digest(secret))
	if err != nil {
		return Token{}, err
	}
	if len(found) == 0 {
		return Token{}, ErrNotFound
	}
	return found[0], nil
}

func (s *Store) tokens(ctx context.Context, clause string, args ...any) ([]Token, error) {
	tokens := []Token{}
	err := database.Each(ctx, s.db.Reader, func(rows *sql.Rows) error {
		var t Token
		err := rows.Scan(&t.Name, &t.Role, listScanner{&t.Locales}, timeScanner{&t.Created})
		tokens = append(tokens, t)
		return err
	}, `SELECT name, role, locales, created FROM weir_tokens `+clause, args...)
	return tokens, err
}

// RevokeToken deletes a token and ends the sessions whose subject is its name.
func (s *Store) RevokeToken(ctx context.Context, name string) error {
	if !storable(name) {
		return ErrNotFound
	}
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if err := database.ExecOne(ctx, tx, ErrNotFound, `DELETE FROM weir_tokens WHERE name = $1`, name); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM weir_sessions WHERE subject = $1`, name)
		return err
	})
}

// CreateSession starts a session that every server honours, and returns its secret.
func (s *Store) CreateSession(ctx context.Context, subject string, lifetime time.Duration) (secret string, err error) {
	secret, now := rand.Text(), time.Now()
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, `DELETE FROM weir_sessions WHERE expires <= $1`, now.UnixMicro()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO weir_sessions VALUES ($1, $2, $3)`,
			database.Digest(secret), subject, now.Add(lifetime).UnixMicro())
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

// Session returns the subject of a live session, or [ErrNotFound].
func (s *Store) Session(ctx context.Context, secret string) (subject string, err error) {
	err = s.db.Reader.QueryRowContext(ctx, `SELECT subject FROM weir_sessions WHERE digest = $1 AND expires > $2`,
		database.Digest(secret), time.Now().UnixMicro()).Scan(&subject)
	if errors.Is(err, sql.ErrNoRows) {
		return "", ErrNotFound
	}
	return subject, err
}

// EndSession ends a session, if there is one.
func (s *Store) EndSession(ctx context.Context, secret string) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM weir_sessions WHERE digest = $1`, database.Digest(secret))
		return err
	})
}
