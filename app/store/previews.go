package store

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

// previewLifetime is how long an import is held to its dry run.
const previewLifetime = 7 * 24 * time.Hour

// ImportPreview returns what [Store.SetImportPreview] was last given for id, or "".
func (s *Store) ImportPreview(ctx context.Context, id string) (conflicts string, err error) {
	err = s.db.Reader.QueryRowContext(ctx, `SELECT conflicts FROM weir_import_previews WHERE id = $1`, id).Scan(&conflicts)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return conflicts, err
}

// SetImportPreview is how a catalog remembers which conflicts it showed for an imported file.
func (s *Store) SetImportPreview(ctx context.Context, id, conflicts string) error {
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		now := time.Now()
		_, err := tx.ExecContext(ctx, `DELETE FROM weir_import_previews WHERE id = $1 OR time < $2`, id, now.Add(-previewLifetime).UnixMicro())
		if err == nil && conflicts != "" {
			_, err = tx.ExecContext(ctx, `INSERT INTO weir_import_previews (id, conflicts, time) VALUES ($1, $2, $3)
				ON CONFLICT (id) DO UPDATE SET conflicts = excluded.conflicts`, id, conflicts, now.UnixMicro())
		}
		return err
	})
}
