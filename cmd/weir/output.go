package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

func (c *console) logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(c.err, &slog.HandlerOptions{Level: level}))
}

func (c *console) printJSON(value any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

func (c *console) printTable(rows [][]any) error {
	table := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = oneLine(fmt.Sprint(cell))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	return table.Flush()
}

// oneLine quotes text that holds control characters, which would break a listing or steer the terminal.
func oneLine(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// count returns "1 error" or "2 errors".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// open opens the named file, or standard input for "-".
func (c *console) open(ctx context.Context, name string) (io.ReadCloser, error) {
	if name == "-" {
		return c.input(ctx), nil
	}
	return os.Open(name)
}

// input returns standard input as a reader that fails when ctx ends: a read of its own cannot be interrupted.
func (c *console) input(ctx context.Context) io.ReadCloser {
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })
	go func() {
		defer stop()
		_, err := io.Copy(w, c.in)
		w.CloseWithError(err)
	}()
	return r
}

// save gives the named file, or standard output for "-", what write produces. A file is
// replaced whole or not at all, and gets mode only if it is new.
func (c *console) save(name string, mode fs.FileMode, write func(io.Writer) error) error {
	if name == "-" {
		return write(c.out)
	}
	if isStoredData(name) {
		return fmt.Errorf("%s is where a site keeps its data; choose another name", name)
	}
	if old, err := os.Stat(name); err == nil {
		if !old.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file (use - for standard output)", name)
		}
		mode = old.Mode()
		if name, err = filepath.EvalSymlinks(name); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(filepath.Dir(name), "."+filepath.Base(name)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(write(file), file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}

// isStoredData reports whether a path, existing or not, is that of a database, one of its side files or an admin token.
func isStoredData(path string) bool {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name := strings.ToLower(filepath.Base(path))
	return slices.Contains([]string{"weir.db", "weir.db-wal", "weir.db-shm", "weir.db-journal", "weir.db.lock", "admin-token"}, name)
}
