package database

import (
	"context"
	"crypto/rand"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNewer means that a later version of Weir wrote the data.
var ErrNewer = errors.New("written by a newer version of Weir; upgrade this one")

// migrate brings River's tables and Weir's up to date, one process at a time.
func (db *DB) migrate(ctx context.Context) error {
	files, _ := fs.Sub(migrations, "migrations")
	ours, err := goose.NewProvider(goose.Dialect(db.Dialect.name), db.Writer, files,
		goose.WithTableName("weir_migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	rivers, err := rivermigrate.New(db.River, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	return transact(ctx, db.locker, nil, func(lock *sql.Tx) error {
		if err := Exec(ctx, lock, db.Dialect.lock); err != nil {
			return err
		}
		if err := db.refuseNewer(ctx, len(ours.ListSources()), len(rivers.AllVersions())); err != nil {
			return err
		}
		if db.Dialect.setup != "" {
			if _, err := db.Writer.ExecContext(ctx, db.Dialect.setup); err != nil {
				return err
			}
		}
		if _, err := rivers.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
			return err
		}
		if _, err := ours.Up(ctx); err != nil {
			return err
		}
		// This also proves at start-up that the database can be written.
		_, err := db.Writer.ExecContext(ctx, `INSERT INTO weir_head VALUES (1, $1, 0) ON CONFLICT DO NOTHING`, rand.Text())
		return err
	})
}

// refuseNewer only reads, which the migration libraries do not promise.
func (db *DB) refuseNewer(ctx context.Context, ours, rivers int) error {
	tables, err := Column[string](ctx, db.Reader, db.Dialect.Tables)
	if err != nil {
		return err
	}
	for _, log := range []struct {
		table, column string
		known         int
	}{{"weir_migrations", "version_id", ours}, {"river_migration", "version", rivers}} {
		if !slices.Contains(tables, log.table) {
			continue
		}
		var version int
		if err := db.Reader.QueryRowContext(ctx, "SELECT coalesce(max("+log.column+"), 0) FROM "+log.table).Scan(&version); err != nil {
			return err
		}
		if version > log.known {
			return fmt.Errorf("%w (%s is at %d, and this version knows %d)", ErrNewer, log.table, version, log.known)
		}
	}
	return nil
}
