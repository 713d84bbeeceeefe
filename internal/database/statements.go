package database

import (
	"context"
	"database/sql/driver"
)

// maxStatements is well above the fixed statements in use. Bulk ones vary, and would grow without end.
const maxStatements = 200

// reusing is a SQLite connector whose connections keep their statements prepared, as pgx's do.
// River records each finished job with a statement that takes longer to parse than to run, and
// every other writer waits meanwhile. A query must not be run again while its rows are open.
type reusing struct{ driver.Connector }

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.SessionResetter
	driver.Validator
}

type statement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type reusingConn struct {
	sqliteConn
	statements map[string]statement
}

func (r reusing) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := r.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &reusingConn{conn.(sqliteConn), map[string]statement{}}, nil
}

// prepared returns driver.ErrSkip when it has no room, which makes database/sql prepare the query for one use.
func (c *reusingConn) prepared(ctx context.Context, query string) (statement, error) {
	if s := c.statements[query]; s != nil {
		return s, nil
	}
	if len(c.statements) == maxStatements {
		return nil, driver.ErrSkip
	}
	s, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	c.statements[query] = s.(statement)
	return c.statements[query], nil
}

func (c *reusingConn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	s, err := c.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.ExecContext(ctx, args)
}

func (c *reusingConn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	s, err := c.prepared(ctx, query)
	if err != nil {
		return nil, err
	}
	return s.QueryContext(ctx, args)
}

// ResetSession runs between two uses of the connection, when no statement has rows open.
func (c *reusingConn) ResetSession(ctx context.Context) error {
	if len(c.statements) == maxStatements {
		c.forget()
	}
	return c.sqliteConn.ResetSession(ctx)
}

func (c *reusingConn) Close() error {
	c.forget()
	return c.sqliteConn.Close()
}

func (c *reusingConn) forget() {
	for _, s := range c.statements {
		_ = s.Close() // can only repeat the error of its last run
	}
	clear(c.statements)
}
