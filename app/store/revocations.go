package store

import (
	"context"
	"database/sql"
	"time"
)

var (
	endedSessionsTable = table{"weir_ended_sessions", []string{"id", "ended", "expires"}}
	revokedTokensTable = table{"weir_revoked_tokens", []string{"digest"}}
	secretsTable       = table{"weir_secrets", []string{"name", "generation", "value", "created"}}
)

// revocations are the rows that outlast a restore, since without them a stolen token, cookie or key would work again.
type revocations struct {
	tokens         [][]any
	endedSessions  [][]any
	rotatedSecrets [][]any // every generation of those that were rotated after the backup
}

func readRevocations(ctx context.Context, tx *sql.Tx, backedUp time.Time) (r revocations, err error) {
	keepIn := func(rows *[][]any) func([]any) error {
		return func(row []any) error { *rows = append(*rows, row); return nil }
	}
	if err := revokedTokensTable.eachRow(ctx, tx, keepIn(&r.tokens), ""); err != nil {
		return r, err
	}
	if err := endedSessionsTable.eachRow(ctx, tx, keepIn(&r.endedSessions), ""); err != nil {
		return r, err
	}
	err = secretsTable.eachRow(ctx, tx, keepIn(&r.rotatedSecrets),
		`WHERE name IN (SELECT name FROM weir_secrets WHERE generation > 1 AND created > $1)`, backedUp.UnixMicro())
	return r, err
}

func (s *Store) revokeAgain(ctx context.Context, tx *sql.Tx, r revocations) error {
	if err := s.db.Bulk(ctx, tx, nil, revokedTokensTable.insert()+` ON CONFLICT DO NOTHING`, r.tokens); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM weir_tokens WHERE digest IN (SELECT digest FROM weir_revoked_tokens)`); err != nil {
		return err
	}
	for _, secret := range r.rotatedSecrets {
		if _, err := tx.ExecContext(ctx, `DELETE FROM weir_secrets WHERE name = $1`, secret[0]); err != nil {
			return err
		}
	}
	if err := s.db.Bulk(ctx, tx, nil, secretsTable.insert(), r.rotatedSecrets); err != nil {
		return err
	}
	return s.db.Bulk(ctx, tx, nil, endedSessionsTable.insert()+` ON CONFLICT DO NOTHING`, r.endedSessions)
}
