package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/weir/weir/internal/database"
)

// ErrText means that a text holds a NUL or is not UTF-8. PostgreSQL cannot store such text, so neither engine does.
var ErrText = errors.New("store: text must be UTF-8 without NUL")

// commitTimeout bounds a commit, so that a silent database gives an error and not a hang.
const commitTimeout = 30 * time.Second

// Config says where the data is. One of URL and Dir is required.
type Config struct {
	URL    string       // postgres://user:password@host/database; wins over Dir
	Dir    string       // the folder of the SQLite file weir.db; created if absent
	Logger *slog.Logger // default slog.Default()
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	handle
	db      *database.DB
	commits database.Batcher[*proposal]
}

// handle shares the connections with Weir's other packages, and keeps them out of the API.
type handle = database.Handle

// Open connects to the database and migrates it. Any number of servers may do so at once.
func Open(ctx context.Context, config Config) (*Store, error) {
	if config.URL == "" && config.Dir == "" {
		return nil, errors.New("store: one of Config.URL and Config.Dir is required")
	}
	if config.Logger == nil {
		config.Logger = slog.Default()
	}
	db, err := database.Open(ctx, config.URL, config.Dir, config.Logger)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	config.Logger.DebugContext(ctx, "database opened", "database", db.Where)
	s := &Store{handle: db.Handle(), db: db}
	s.commits = database.Batcher[*proposal]{DB: db, Timeout: commitTimeout, Write: s.commitAll}
	return s, nil
}

// Close closes all connections, those of [Store.DB] included.
func (s *Store) Close() error { return s.db.Close() }

// String says where the data is. It holds no secret.
func (s *Store) String() string { return s.db.Where }

// DB returns a pool for the application's own tables, in whose transactions jobs can be enqueued.
// Placeholders are $1, $2 on both engines. Table names that start with weir_ or river_ are taken.
func (s *Store) DB() *sql.DB { return s.db.App }
