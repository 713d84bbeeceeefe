package database

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// A querier is a pool or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// Each calls scan, unless it is nil, for every row of a query.
func Each(ctx context.Context, q querier, scan func(*sql.Rows) error, query string, args ...any) error {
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
func Column[T any](ctx context.Context, q querier, query string, args ...any) ([]T, error) {
	var values []T
	err := Each(ctx, q, func(rows *sql.Rows) error {
		var v T
		err := rows.Scan(&v)
		values = append(values, v)
		return err
	}, query, args...)
	return values, err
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
