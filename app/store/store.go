package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weir/weir/internal/database"
)

var (
	// ErrNewer means that a later version of Weir wrote the database or backup, which is left as it is.
	ErrNewer = database.ErrNewer
	// ErrNotFound means that there is no such token or session, or that it has ended.
	ErrNotFound = errors.New("store: not found")
	// ErrExists means that a token of that name exists already.
	ErrExists = errors.New("store: the name is taken")
	// ErrText means that a text holds a NUL or is not UTF-8. PostgreSQL cannot store such text, so neither engine does.
	ErrText = errors.New("store: text must be UTF-8 without NUL")
)

// writeTimeout bounds a write, so that a silent database gives an error and not a hang.
const writeTimeout = 30 * time.Second

// Config says where the data is. One of URL and Dir is required.
type Config struct {
	URL    string       // postgres://user:password@host/database; wins over Dir
	Dir    string       // the folder of the SQLite file weir.db; created if absent
	Logger *slog.Logger // default slog.Default()
}

// Store is an open database. It is safe for concurrent use.
type Store struct {
	db      *database.DB
	commits database.Batcher[*proposal]
}

// Open connects to the database and migrates it. Any number of servers may do so at once.
func Open(ctx context.Context, config Config) (*Store, error) {
	if config.URL == "" && config.Dir == "" {
		return nil, errors.New("store: one of Config.URL and Config.Dir is required")
	}
	if config.Logger == nil {
		config.Logger = slog.Default()
	}
	db, err := database.Open(ctx, config.URL, config.Dir)
	if err != nil {
		return nil, fmt.Errorf("store: %w", err)
	}
	config.Logger.DebugContext(ctx, "database opened", "database", db.Where)
	s := &Store{db: db}
	s.commits = database.Batcher[*proposal]{DB: db, Timeout: writeTimeout, Write: s.commitAll}
	return s, nil
}

// Close closes all connections, those of [Store.DB] included.
func (s *Store) Close() error { return s.db.Close() }

// String says where the data is. It holds no secret.
func (s *Store) String() string { return s.db.Where }

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error { return s.db.Reader.PingContext(ctx) }

// DB returns a pool for the application's own tables, in whose transactions jobs can be enqueued.
// Placeholders are $1, $2 on both engines. Table names that start with weir_ or river_ are taken.
func (s *Store) DB() *sql.DB { return s.db.App }

// Internal is how package jobs shares the store's connections. Applications use [Store.DB].
func (s *Store) Internal() *database.DB { return s.db }

func (s *Store) write(ctx context.Context, fn func(context.Context, *sql.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return s.db.Write(ctx, func(tx *sql.Tx) error { return fn(ctx, tx) })
}

func storable(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(s string) bool { return !utf8.ValidString(s) || strings.ContainsRune(s, 0) })
}

// listColumn writes a list as JSON.
func listColumn(items []string) string {
	text, _ := json.Marshal(items) // strings always marshal
	return string(text)
}

// listScanner reads what listColumn wrote.
type listScanner struct{ items *[]string }

func (l listScanner) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), l.items)
}

// timeScanner reads microseconds since 1970.
type timeScanner struct{ time *time.Time }

func (t timeScanner) Scan(column any) error {
	micros, _ := column.(int64)
	*t.time = time.UnixMicro(micros).UTC()
	return nil
}
