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
	return transact(ctx, db.locker, nil, func(lock *sql.Tx) error {
		if err := Exec(ctx, lock, db.Dialect.lock); err != nil {
			return err
		}
		if err := db.refuseNewer(ctx, "weir_migrations", "version_id", len(ours.ListSources())); err != nil {
			return err
		}
		if err := db.migrateRiver(ctx); err != nil {
			return err
		}
		if _, err := ours.Up(ctx); err != nil {
			return err
		}
		// This also proves at start-up that the database can be written.
		if _, err := db.Writer.ExecContext(ctx, `INSERT INTO weir_head (id, epoch, revision) VALUES (1, $1, 0) ON CONFLICT DO NOTHING`, rand.Text()); err != nil {
			return err
		}
		if db.isSQLite() {
			return db.guard.start()
		}
		return db.Write(ctx, func(tx *sql.Tx) error { return db.moveSharedJobs(ctx, tx) })
	})
}

func (db *DB) isSQLite() bool { return db.guard != nil }

func (db *DB) migrateRiver(ctx context.Context) error {
	if !db.isSQLite() {
		if err := db.preparePostgres(ctx); err != nil {
			return err
		}
	}
	rivers, err := rivermigrate.New(db.River, &rivermigrate.Config{Schema: db.JobSchema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	if err := db.refuseNewer(ctx, db.riverTable("river_migration"), "version", len(rivers.AllVersions())); err != nil {
		return err
	}
	if db.isSQLite() {
		if _, err := db.Writer.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
			return err
		}
	}
	_, err = rivers.Migrate(ctx, rivermigrate.DirectionUp, nil)
	return err
}

// refuseNewer checks a table of applied migrations. It only reads, which the migration libraries do not promise.
func (db *DB) refuseNewer(ctx context.Context, table, column string, known int) error {
	if columns, err := Column[string](ctx, db.Reader, db.Dialect.Columns, table); err != nil || len(columns) == 0 {
		return err
	}
	var version int
	if err := db.Reader.QueryRowContext(ctx, "SELECT coalesce(max("+column+"), 0) FROM "+table).Scan(&version); err != nil {
		return err
	}
	if version > known {
		return fmt.Errorf("%w (%s is at %d, and this version knows %d)", ErrNewer, table, version, known)
	}
	return nil
}
