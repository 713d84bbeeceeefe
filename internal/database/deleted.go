package database

import (
	"context"
	"database/sql/driver"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	"modernc.org/sqlite"
)

var errDeleted = errors.New("the database was deleted or replaced while in use, so a write would be lost; " +
	"keep the data folder out of deploys, put it back or restore a backup, and restart")

// A fileGuard refuses commits to a SQLite database whose files are no longer at their path.
// SQLite itself would go on writing to the files that it has open, which vanish with the process.
type fileGuard struct {
	path    string
	log     *slog.Logger
	opened  atomic.Pointer[fs.FileInfo] // nil until the database has its write-ahead log
	logging rate.Sometimes
}

func newFileGuard(path string, log *slog.Logger) *fileGuard {
	return &fileGuard{path: path, log: log, logging: rate.Sometimes{Interval: time.Minute}}
}

func (g *fileGuard) start() error {
	info, err := os.Stat(g.path)
	if err == nil {
		g.opened.Store(&info)
	}
	return err
}

// check returns errDeleted, and logs it, if the file and any of the given side files are not in place.
func (g *fileGuard) check(suffixes ...string) error {
	opened := g.opened.Load()
	if opened == nil {
		return nil
	}
	now, err := os.Stat(g.path)
	for _, suffix := range suffixes {
		if err == nil {
			_, err = os.Stat(g.path + suffix)
		}
	}
	if err == nil && os.SameFile(*opened, now) {
		return nil
	}
	g.logging.Do(func() { g.log.Error("writes are refused", "database", g.path, "error", errDeleted) })
	return errDeleted
}

// guarded is a SQLite connector whose connections ask the guard before each commit.
type guarded struct {
	driver.Connector
	guard *fileGuard
}

func (g guarded) Connect(ctx context.Context) (driver.Conn, error) {
	if err := g.guard.check(); err != nil { // SQLite would create an empty database
		return nil, err
	}
	conn, err := g.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn.(sqlite.HookRegisterer).RegisterCommitHook(func() (rollBack int32) {
		if g.guard.check("-wal") != nil {
			return 1
		}
		return 0
	})
	return conn, nil
}
