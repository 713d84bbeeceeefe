package database

import (
	"crypto/sha256"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// Storable reports whether the texts are UTF-8 without NUL, as PostgreSQL requires.
func Storable(texts ...string) bool {
	return !slices.ContainsFunc(texts, func(s string) bool { return !utf8.ValidString(s) || strings.ContainsRune(s, 0) })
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

// Flag returns the column that holds a bool. Scan reads it back into one.
func Flag(on bool) int64 {
	if on {
		return 1
	}
	return 0
}

// List returns the column that holds items.
func List(items []string) string {
	text, _ := json.Marshal(items) // strings always marshal
	return string(text)
}

// ScanList reads what [List] wrote.
func ScanList(items *[]string) sql.Scanner { return listScanner{items} }

type listScanner struct{ items *[]string }

func (l listScanner) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), l.items)
}

// ScanTime reads microseconds since 1970.
func ScanTime(t *time.Time) sql.Scanner { return timeScanner{t} }

type timeScanner struct{ time *time.Time }

func (t timeScanner) Scan(column any) error {
	micros, _ := column.(int64)
	*t.time = time.UnixMicro(micros).UTC()
	return nil
}
