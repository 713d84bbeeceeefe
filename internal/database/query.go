package database

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
)

// A Querier is a pool or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Each calls scan, unless it is nil, for every row of a query.
func Each(ctx context.Context, q Querier, scan func(*sql.Rows) error, query string, args ...any) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if scan == nil {
			continue
		}
		if err := scan(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Column returns the values of a query's only column.
func Column[T any](ctx context.Context, q Querier, query string, args ...any) ([]T, error) {
	var values []T
	err := Each(ctx, q, Collect(&values), query, args...)
	return values, err
}

// Collect returns a scan function that appends each row's only column to values.
func Collect[T any](values *[]T) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		var v T
		err := rows.Scan(&v)
		*values = append(*values, v)
		return err
	}
}

// bulkValues is how many values one statement carries: enough to make round trips rare, and few
// enough for the SQLite driver, which binds them in quadratic time.
const bulkValues = 500

// Bulk runs a statement over any number of rows, many at a time, with "(…), (…)" in place of its %s.
// It calls scan as [Each] does.
func (db *DB) Bulk(ctx context.Context, tx *sql.Tx, scan func(*sql.Rows) error, statement string, rows [][]any) error {
	if len(rows) == 0 {
		return nil
	}
	for chunk := range slices.Chunk(rows, bulkValues/len(rows[0])) {
		var args []any
		tuples := make([]string, len(chunk))
		for i, row := range chunk {
			marks := make([]string, len(row))
			for j := range row {
				marks[j] = db.Dialect.placeholder(len(args) + j + 1)
			}
			tuples[i], args = "("+strings.Join(marks, ",")+")", append(args, row...)
		}
		if err := Each(ctx, tx, scan, fmt.Sprintf(statement, strings.Join(tuples, ",")), args...); err != nil {
			return err
		}
	}
	return nil
}

// Exec runs each statement that is not empty.
func Exec(ctx context.Context, tx *sql.Tx, statements ...string) error {
	for _, statement := range statements {
		if statement == "" {
			continue
		}
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Digest hashes parts to a short text. It stands in for a secret, and for a key of any length:
// PostgreSQL cannot index more than a few thousand bytes.
func Digest(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(h, "%d:%s", len(part), part)
	}
	return base64.RawURLEncoding.EncodeToString(h.Sum(nil))
}

// ExecOne runs a statement that should change a row, and returns otherwise if it changed none.
func ExecOne(ctx context.Context, tx *sql.Tx, otherwise error, statement string, args ...any) error {
	result, err := tx.ExecContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	changed, err := result.RowsAffected()
	if err == nil && changed == 0 {
		return otherwise
	}
	return err
}
