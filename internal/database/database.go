package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/riverqueue/river/riverdriver"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// appConnections is the size of the application's pool, until it sets another.
const appConnections = 10

// DB is an open database at the current schema.
type DB struct {
	// Writer and Reader are Weir's own pools, and App is the application's. They are apart so that
	// an application that holds all its connections stalls neither edits nor jobs.
	Writer, Reader, App *sql.DB
	River               riverdriver.Driver[*sql.Tx]
	JobSchema           string // where River's tables are; empty if they are beside Weir's
	Dialect             Dialect
	Where               string // for people; holds no secret

	log     *slog.Logger
	guard   *fileGuard // nil on PostgreSQL
	locker  *sql.DB    // a transaction here that has run Dialect.lock keeps other processes from migrating
	closers []func() error
}

// Dialect holds the statements that differ by engine.
type Dialect struct {
	Tables     string // lists the names of all tables
	Columns    string // lists the names of the columns of the table $1
	Micros     string // turns the time in place of its %s into microseconds since 1970
	LastJobID  string // selects the highest job ID ever given out
	SkipJobIDs string // makes all later job IDs exceed $1
	Exclusive  string // bars other writers from the tables in place of its %s until the transaction ends; empty if a transaction does that anyway
	Impatient  string // ends the transaction if this process stops talking; empty if there is no server to do it

	name        string // as goose knows it
	lock        string // waits for the turn to migrate; empty if a transaction does that anyway
	placeholder func(n int) string
}

// Open connects to the PostgreSQL database at url or, if that is empty, to the SQLite file in dir.
func Open(ctx context.Context, url, dir string, log *slog.Logger) (*DB, error) {
	db := &DB{log: log}
	var err error
	if url != "" {
		err = db.openPostgres(ctx, url)
	} else {
		err = db.openSQLite(dir)
	}
	if err == nil {
		if err = db.migrate(ctx); err != nil {
			err = fmt.Errorf("open %s: %w", db.Where, err)
		}
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Exists reports whether [Open] would find Weir's tables. It creates nothing.
func Exists(ctx context.Context, url, dir string) (exists bool, err error) {
	if url == "" {
		_, err := os.Stat(File(dir))
		if errors.Is(err, os.ErrNotExist) {
			return false, nil
		}
		return err == nil, err
	}
	db := new(DB)
	if err = db.openPostgres(ctx, url); err == nil {
		err = db.Reader.QueryRowContext(ctx, `SELECT to_regclass('weir_head') IS NOT NULL`).Scan(&exists)
	}
	return exists, errors.Join(err, db.Close())
}

// pool opens a pool and makes Close responsible for it.
func (db *DB) pool(connector driver.Connector, size int) *sql.DB {
	p := sql.OpenDB(connector)
	p.SetMaxOpenConns(size)
	p.SetMaxIdleConns(size)
	p.SetConnMaxIdleTime(time.Minute) // before a firewall forgets the connection
	db.closers = append(db.closers, p.Close)
	return p
}

// Close closes all connections.
func (db *DB) Close() error {
	var err error
	for _, closer := range slices.Backward(db.closers) {
		err = errors.Join(err, closer())
	}
	return err
}

// Write runs fn in a transaction. When it returns nil, what fn wrote is on disk.
func (db *DB) Write(ctx context.Context, fn func(*sql.Tx) error) error {
	err := transact(ctx, db.Writer, nil, fn)
	// SQLite says that a disk is full or a file read-only, but not which.
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		if cause.Code() == sqlite3.SQLITE_CONSTRAINT_COMMITHOOK {
			err = errDeleted
		}
		return fmt.Errorf("%s: %w", db.Where, err)
	}
	return err
}

// Read runs fn on one consistent view of the database, and holds up no writer.
func (db *DB) Read(ctx context.Context, fn func(*sql.Tx) error) error {
	return transact(ctx, db.Reader, &sql.TxOptions{ReadOnly: true, Isolation: sql.LevelRepeatableRead}, fn)
}

func transact(ctx context.Context, pool *sql.DB, opts *sql.TxOptions, fn func(*sql.Tx) error) error {
	tx, err := pool.BeginTx(ctx, opts)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := fn(tx); err != nil {
		return err
	}
	return tx.Commit()
}
