package main

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
)

// The file is kept in the database, where every server can reach it. It is NULL until it is written.
const schema = `CREATE TABLE IF NOT EXISTS exports (id TEXT PRIMARY KEY, file TEXT)`

type exports struct {
	db       *sql.DB
	job      *jobs.Kind[string]
	slowPart func()
}

// start commits the export's row and its job together, and sends the visitor to its page.
func (e *exports) start(ctx context.Context, r *app.Request) (any, error) {
	id := rand.Text() // cannot be guessed, so the link is the visitor's key
	tx, err := e.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	if _, err := tx.ExecContext(ctx, `INSERT INTO exports (id) VALUES ($1)`, id); err != nil {
		return nil, err
	}
	if err := e.job.EnqueueTx(ctx, tx, id); errors.Is(err, jobs.ErrFull) {
		r.Reject("export", "export.busy")
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if err := tx.Commit(); err != nil {
		return nil, err
	}
	return nil, app.Redirect(r.URL("/exports/" + id))
}

// write is the job. Running it twice does no harm.
func (e *exports) write(ctx context.Context, job jobs.Job[string]) error {
	e.slowPart()
	file := "n,square\n"
	for n := range 100 {
		file += fmt.Sprintf("%d,%d\n", n, n*n)
	}
	_, err := e.db.ExecContext(ctx, `UPDATE exports SET file = $1 WHERE id = $2`, file, job.Args)
	return err
}

func (e *exports) status(ctx context.Context, r *app.Request) (any, error) {
	page := struct {
		ID    string
		Ready bool
	}{ID: r.Param("id")}
	err := e.db.QueryRowContext(ctx, `SELECT file IS NOT NULL FROM exports WHERE id = $1`, page.ID).Scan(&page.Ready)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, app.ErrNotFound
	}
	r.SetHeader("Cache-Control", "no-store")
	if !page.Ready {
		r.SetHeader("Refresh", "1")
	}
	return page, err
}

func (e *exports) download(c *fiber.Ctx) error {
	var file string
	err := e.db.QueryRowContext(c.UserContext(), `SELECT file FROM exports WHERE id = $1 AND file IS NOT NULL`, c.Params("id")).Scan(&file)
	if errors.Is(err, sql.ErrNoRows) {
		return fiber.ErrNotFound
	}
	if err != nil {
		return err
	}
	c.Attachment("export.csv")
	return c.SendString(file)
}
