package database_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"log/slog"
	"os"

	"github.com/weir/weir/internal/database"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "weir")
	defer os.RemoveAll(dir)
	db, err := database.Open(ctx, "", dir, slog.Default())
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()

	_ = db.Write(ctx, func(tx *sql.Tx) error {
		return database.Exec(ctx, tx, `CREATE TABLE teas (name TEXT)`, `INSERT INTO teas VALUES ('Sencha')`)
	})
	fmt.Println(database.Column[string](ctx, db.Reader, `SELECT name FROM teas`))
	// Output: [Sencha] <nil>
}
