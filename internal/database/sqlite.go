package database

import (
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
)

var sqliteDialect = Dialect{
	Tables:     `SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY 1`,
	Columns:    `SELECT name FROM pragma_table_info($1) ORDER BY cid`,
	Micros:     `CAST(unixepoch(%s, 'subsec') * 1000000 AS INTEGER)`,
	LastJobID:  `SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'river_job'`,
	SkipJobIDs: `UPDATE sqlite_sequence SET seq = max(seq, $1) WHERE name = 'river_job'`,

	name:        "sqlite3",
	placeholder: func(int) string { return "?" },
}

// sqliteOptions make a commit survive a power cut, and a writer wait for another instead of failing.
const sqliteOptions = "_busy_timeout=10000&_synchronous=FULL&_foreign_keys=1&_txlock=immediate&_time_format=sqlite&_error_rc=1"

// File returns the path of the SQLite database in a data folder.
func File(dir string) string { return filepath.Join(dir, "weir.db") }

func (db *DB) openSQLite(dir string) error {
	path, err := filepath.Abs(File(dir))
	if err == nil {
		err = createPrivate(path)
	}
	if err != nil {
		return fmt.Errorf("the data folder must be writable: %w", err)
	}
	db.Where, db.Dialect = path, sqliteDialect
	db.guard = newFileGuard(path, db.log)
	connector := func(options string) driver.Connector { return guarded{sqliteConnector(path, options), db.guard} }
	db.Writer = db.pool(reusing{connector(sqliteOptions)}, 1) // writers queue here; in SQLite they would poll
	db.Reader = db.pool(connector(sqliteOptions+"&_query_only=1"), 4)
	db.App = db.pool(connector(sqliteOptions), appConnections)
	db.River = withLocalNotices(riversqlite.New(db.Writer))
	// A transaction on a second, empty database is a file lock that works on every system.
	db.locker = db.pool(sqliteConnector(path+".lock", "_busy_timeout=120000&_txlock=immediate"), 1)
	return nil
}

// createPrivate makes the file for its owner alone; SQLite gives its other files the same mode.
// It opens no existing file, because closing that would drop the locks that this process has on it.
func createPrivate(path string) error {
	if err := MakeDataDir(filepath.Dir(path)); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return f.Close()
}

func sqliteConnector(path, options string) driver.Connector {
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: options}
	connector, _ := sqlite.NewConnector(uri.String()) // fails only on malformed options, and these are constants
	return connector
}
