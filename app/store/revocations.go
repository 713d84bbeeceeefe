package store

import (
	"context"
	"database/sql"
	"time"
)

var (
	endedSessionsTable = table{"weir_ended_sessions", []string{"id", "ended", "expires"}}
	secretsTable       = table{"weir_secrets", []string{"name", "generation", "value", "created"}}
)

// revocations are the rows that outlast a restore, since without them a stolen cookie or key would work again.
type revocations struct {
	endedSessions  [][]any
	rotatedSecrets [][]any // every generation of those that were rotated after the backup
}

func readRevocations(ctx context.Context, tx *sql.Tx, backedUp time.Time) (r revocations, err error) {
	keepIn := func(rows *[][]any) func([]any) error {
		return func(row []any) error { *rows = append(*rows, row); return nil }
	}
	if err := endedSessionsTable.eachRow(ctx, tx, keepIn(&r.endedSessions), ""); err != nil {
		return r, err
	}
	err = secretsTable.eachRow(ctx, tx, keepIn(&r.rotatedSecrets),
		`WHERE name IN (SELECT name FROM weir_secrets WHERE generation > 1 AND created > $1)`, backedUp.UnixMicro())
	return r, err
}

func (s *Store) revokeAgain(ctx context.Context, tx *sql.Tx, r revocations) error {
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
