package shop

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// The same SQL runs on SQLite and on PostgreSQL.
const schema = `
CREATE TABLE IF NOT EXISTS products (
	id INTEGER PRIMARY KEY, kind TEXT NOT NULL, colour TEXT NOT NULL, cents INTEGER NOT NULL, stock INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS product_names (
	product INTEGER NOT NULL, locale TEXT NOT NULL, name TEXT NOT NULL, slug TEXT NOT NULL,
	PRIMARY KEY (product, locale), UNIQUE (locale, slug));
CREATE TABLE IF NOT EXISTS customers (
	email TEXT PRIMARY KEY, name TEXT NOT NULL, salt TEXT NOT NULL, rounds INTEGER NOT NULL, hash TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS orders (
	id TEXT PRIMARY KEY, customer TEXT NOT NULL, details TEXT NOT NULL)`

const fullStock = 40

// A term is a word of the made-up catalogue in English, German and Arabic.
type term [3]string

var (
	locales = term{"en", "de", "ar"}
	names   = term{"%[2]s %[1]s no. %[3]d", "%s in %s Nr. %d", "%s بلون %s رقم %d"}
	kinds   = []term{{"kettle", "Kessel", "غلاية"}, {"teapot", "Teekanne", "إبريق"}, {"mug", "Becher", "كوب"}, {"bowl", "Schale", "وعاء"}, {"vase", "Vase", "مزهرية"}}
	colours = []term{
		{"Red", "Rot", "أحمر"}, {"Blue", "Blau", "أزرق"}, {"Green", "Grün", "أخضر"}, {"Yellow", "Gelb", "أصفر"},
		{"Grey", "Grau", "رمادي"}, {"Pink", "Rosa", "وردي"}, {"Brown", "Braun", "بني"},
	}
)

func slugOf(name string) string {
	return strings.Join(strings.Fields(strings.ToLower(strings.ReplaceAll(name, ".", ""))), "-")
}

// createTables also fills an empty catalogue. Every tenth product is not sold in Arabic.
func (s *shop) createTables(ctx context.Context) error {
	return s.transaction(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, schema); err != nil {
			return err
		}
		var count int
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM products`).Scan(&count); err != nil || count > 0 {
			return err
		}
		for i := range s.Products {
			id, kind, colour := i+1, kinds[i%len(kinds)], colours[i%len(colours)]
			_, err := tx.ExecContext(ctx, `INSERT INTO products VALUES ($1, $2, $3, $4, $5)`, id, kind[0], strings.ToLower(colour[0]), 1250+i*37%60*100, fullStock)
			if err != nil {
				return err
			}
			for l, locale := range locales {
				if locale == "ar" && id%10 == 0 {
					continue
				}
				name := fmt.Sprintf(names[l], kind[l], colour[l], id)
				if _, err := tx.ExecContext(ctx, `INSERT INTO product_names VALUES ($1, $2, $3, $4)`, id, locale, name, slugOf(name)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (s *shop) transaction(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// query returns a value for each row. fields points to where the row's columns go.
func query[T any](ctx context.Context, db *sql.DB, fields func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		var value T
		if err := rows.Scan(fields(&value)...); err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, rows.Err()
}
