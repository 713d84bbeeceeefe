package database

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/base64"
	"fmt"
	"time"
)

// A Secret is one generation of a named key, which all servers share and backups keep.
type Secret struct {
	Generation int64 // from 1
	Value      [32]byte
	Created    time.Time
}

// Secrets returns the generations of the named secret, newest first. If there is none it makes the
// first; servers that do so together get the same. A restore can replace secrets, so read them anew from time to time.
func (db *DB) Secrets(ctx context.Context, name string) ([]Secret, error) {
	secrets, err := readSecrets(ctx, db.Reader, name)
	if err == nil && len(secrets) == 0 {
		err = db.Write(ctx, func(tx *sql.Tx) error {
			if err := addSecret(ctx, tx, name, 1); err != nil {
				return err
			}
			secrets, err = readSecrets(ctx, tx, name)
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("the secret %q: %w", name, err)
	}
	return secrets, nil
}

// RotateSecret adds a generation to the named secret. It deletes all the earlier ones if revoke is set.
func (db *DB) RotateSecret(ctx context.Context, name string, revoke bool) error {
	return db.Write(ctx, func(tx *sql.Tx) error {
		var newest int64
		if err := tx.QueryRowContext(ctx, `SELECT coalesce(max(generation), 0) FROM weir_secrets WHERE name = $1`, name).Scan(&newest); err != nil {
			return err
		}
		if err := addSecret(ctx, tx, name, newest+1); err != nil || !revoke {
			return err
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM weir_secrets WHERE name = $1 AND generation <= $2`, name, newest)
		return err
	})
}

func addSecret(ctx context.Context, tx *sql.Tx, name string, generation int64) error {
	var s Secret
	_, _ = rand.Read(s.Value[:]) // never fails
	_, err := tx.ExecContext(ctx, `INSERT INTO weir_secrets VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		name, generation, base64.StdEncoding.EncodeToString(s.Value[:]), time.Now().UnixMicro())
	return err
}

func readSecrets(ctx context.Context, q querier, name string) (secrets []Secret, err error) {
	err = Each(ctx, q, func(rows *sql.Rows) error {
		var s Secret
		var text string
		if err := rows.Scan(&s.Generation, &text, ScanTime(&s.Created)); err != nil {
			return err
		}
		value, err := base64.StdEncoding.DecodeString(text)
		if err != nil || len(value) != len(s.Value) {
			return fmt.Errorf("generation %d is damaged", s.Generation)
		}
		s.Value = [32]byte(value)
		secrets = append(secrets, s)
		return nil
	}, `SELECT generation, value, created FROM weir_secrets WHERE name = $1 ORDER BY generation DESC`, name)
	return secrets, err
}
