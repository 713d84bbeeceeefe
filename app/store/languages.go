package store

import (
	"context"
	"database/sql"

	"github.com/weir/weir/internal/database"
)

// Languages returns the locales that were added or unpublished in the editor, and whether each is published.
func (s *Store) Languages(ctx context.Context) (map[string]bool, error) {
	languages := map[string]bool{}
	err := database.Each(ctx, s.db.Reader, func(rows *sql.Rows) error {
		var locale string
		var published bool
		err := rows.Scan(&locale, &published)
		languages[locale] = published
		return err
	}, `SELECT locale, published FROM weir_locales`)
	return languages, err
}

// SetLanguage records whether a locale is published, or with nil forgets it. It tells no server:
// the catalog's AddLocale and PublishLocale do.
func (s *Store) SetLanguage(ctx context.Context, locale string, published *bool) error {
	return s.db.Write(ctx, func(tx *sql.Tx) (err error) {
		if published == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM weir_locales WHERE locale = $1`, locale)
		} else {
			_, err = tx.ExecContext(ctx, `INSERT INTO weir_locales (locale, published) VALUES ($1, $2)
				ON CONFLICT (locale) DO UPDATE SET published = excluded.published`, locale, database.Flag(*published))
		}
		return err
	})
}
