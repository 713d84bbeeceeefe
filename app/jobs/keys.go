package jobs

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"

	"github.com/weir/weir/internal/database"
)

// claims are the idempotency keys that a transaction has won and not yet used.
type claims map[string]bool

// claimKeys records the requests' keys. It wins those that nobody holds; if another transaction
// is claiming one, it waits to see whether that commits.
func claimKeys(ctx context.Context, db *database.DB, tx *sql.Tx, requests []*request) (claims, error) {
	now, expiries := time.Now(), map[string]int64{}
	for _, req := range requests {
		if req.key != "" {
			for _, w := range req.workers {
				expiries[req.digest(w)] = now.Add(req.window).UnixMicro()
			}
		}
	}
	var rows [][]any
	for _, digest := range slices.Sorted(maps.Keys(expiries)) { // one order everywhere, or servers would deadlock
		rows = append(rows, []any{digest, now.UnixMicro(), expiries[digest]})
	}
	won := claims{}
	err := db.Bulk(ctx, tx, func(rows *sql.Rows) error {
		var digest string
		err := rows.Scan(&digest)
		won[digest] = true
		return err
	}, `INSERT INTO weir_job_keys VALUES %s ON CONFLICT (digest) DO UPDATE SET claimed = excluded.claimed, expires = excluded.expires
		WHERE weir_job_keys.expires <= excluded.claimed RETURNING digest`, rows)
	return won, err
}

// fresh returns the workers for which the request is not a repeat.
func (c claims) fresh(req *request) []*worker {
	if req.key == "" {
		return req.workers
	}
	return slices.DeleteFunc(slices.Clone(req.workers), func(w *worker) bool { return !c[req.digest(w)] })
}

func (c claims) use(req *request) {
	if req.key != "" {
		for _, w := range req.workers {
			delete(c, req.digest(w))
		}
	}
}

// release gives up the keys of refused requests, so that they can be tried again.
func (c claims) release(ctx context.Context, db *database.DB, tx *sql.Tx) error {
	var rows [][]any
	for digest := range c {
		rows = append(rows, []any{digest})
	}
	return db.Bulk(ctx, tx, nil, `DELETE FROM weir_job_keys WHERE digest IN (%s)`, rows)
}

// sweepKeys deletes expired keys, few at a time so that other writers get their turns.
func sweepKeys(ctx context.Context, db *database.DB) error {
	const batch = 2000
	for {
		result, err := db.Writer.ExecContext(ctx, `DELETE FROM weir_job_keys
			WHERE expires <= $1 AND digest IN (SELECT digest FROM weir_job_keys WHERE expires <= $1 LIMIT $2)`, time.Now().UnixMicro(), batch)
		if err != nil {
			return err
		}
		if deleted, err := result.RowsAffected(); err != nil || deleted < batch {
			return err
		}
	}
}
