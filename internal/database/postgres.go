package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

var postgresDialect = Dialect{
	Tables:    `SELECT tablename::text FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1`,
	Micros:    `(extract(epoch FROM %s) * 1000000)::bigint`,
	Columns:   `SELECT attname::text FROM pg_attribute WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`,
	Exclusive: `LOCK TABLE %s IN EXCLUSIVE MODE`,
	Impatient: `SET LOCAL idle_in_transaction_session_timeout = '10s'`,

	name:        "postgres",
	lock:        `SELECT pg_advisory_xact_lock(2003134834)`, // "weir" in ASCII
	placeholder: func(n int) string { return "$" + strconv.Itoa(n) },
}

const (
	ownConnections = 10
	connectTimeout = 5 * time.Second
)

func (db *DB) openPostgres(ctx context.Context, address string) error {
	config, err := parsePostgres(address)
	if err != nil {
		return err
	}
	conn := config.ConnConfig
	conn.ConnectTimeout = cmp.Or(conn.ConnectTimeout, connectTimeout)
	config.MinConns, config.MaxConns = 0, 1
	listener, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return err
	}
	db.closers = append(db.closers, func() error { listener.Close(); return nil })
	db.Where = "postgres://" + net.JoinHostPort(conn.Host, strconv.Itoa(int(conn.Port))) + "/" + conn.Database
	db.Dialect = postgresDialect
	// Weir's and River's writers wait for each other's rows. At a stricter level, which may be the default, they would fail instead.
	readCommitted := stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, `SET default_transaction_isolation = 'read committed'`)
		return err
	})
	db.Writer = db.pool(stdlib.GetConnector(*conn, readCommitted), ownConnections)
	db.Reader, db.locker = db.Writer, db.Writer
	db.App = db.pool(stdlib.GetConnector(*conn), appConnections)
	db.River = riverdatabasesql.NewWithPgxListener(db.Writer, listener)
	return nil
}

// parsePostgres quotes nothing of a malformed URL, in which any part may be the password.
func parsePostgres(address string) (*pgxpool.Config, error) {
	if !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return nil, errors.New("URL must start with postgres://, or be empty for SQLite in the data folder")
	}
	u, err := url.Parse(address)
	if err != nil || strings.Contains(u.EscapedPath()+u.RawQuery, "@") || u.Fragment != "" {
		return nil, errors.New("URL is malformed; percent-encode any of / ? # @ % in its password and parameters")
	}
	config, err := pgxpool.ParseConfig(address)
	if err != nil {
		// pgx's own message repeats the URL; the cause that it wraps does not.
		return nil, fmt.Errorf("URL is not valid for PostgreSQL: %w", cmp.Or(errors.Unwrap(err), errors.ErrUnsupported))
	}
	return config, nil
}
