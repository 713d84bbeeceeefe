package store

import (
	"context"
	"database/sql"
	"time"
)

// Purges and invalidations matter only until every server has read them. A server that finds some
// missing drops all its cached pages, so these limits trade rows against how far one may lag without that.
const (
	keptRevisions = 2000
	keptFor       = 24 * time.Hour
	pruneEvery    = 100 // revisions
)

// prune deletes old purges and invalidations now and then. The history of edits stays whole.
func (c *commit) prune(ctx context.Context, tx *sql.Tx) error {
	if before := c.revision - int64(len(c.events)); before/pruneEvery == c.revision/pruneEvery {
		return nil
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM weir_events WHERE kind IN ('purge', 'invalidate') AND (revision <= $1 OR time < $2)`,
		c.revision-keptRevisions, c.time.Add(-keptFor).UnixMicro())
	return err
}
