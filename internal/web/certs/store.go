package certs

import (
	"context"
	"database/sql"
	"encoding/base64"
	"errors"
	"time"

	"golang.org/x/crypto/acme/autocert"

	"github.com/weir/weir/internal/database"
)

// store is an autocert.Cache in the database.
type store struct {
	db *database.DB
	// authority starts every name, so that a certificate from a staging authority is not served once the real one is set.
	authority string
}

func (s store) name(key string) string { return s.authority + " " + key }

func (s store) Get(ctx context.Context, key string) ([]byte, error) {
	if !database.Storable(key) { // a challenge's name comes from a URL
		return nil, autocert.ErrCacheMiss
	}
	var text string
	err := s.db.Reader.QueryRowContext(ctx, `SELECT value FROM weir_certificates WHERE name = $1`, s.name(key)).Scan(&text)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, autocert.ErrCacheMiss
	} else if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(text)
}

const upsert = `INSERT INTO weir_certificates (name, value, updated) VALUES ($1, $2, $3)
	ON CONFLICT (name) DO UPDATE SET value = excluded.value, updated = excluded.updated`

func (s store) Put(ctx context.Context, key string, data []byte) error {
	_, err := s.db.Writer.ExecContext(ctx, upsert, s.name(key), base64.StdEncoding.EncodeToString(data), time.Now().UnixMicro())
	return err
}

func (s store) Delete(ctx context.Context, key string) error {
	_, err := s.db.Writer.ExecContext(ctx, `DELETE FROM weir_certificates WHERE name = $1`, s.name(key))
	return err
}

const (
	leaseKey = "lease"
	// leaseFor is how long the others wait for a server that died while it was ordering.
	leaseFor = 2 * time.Minute
)

var errLeased = errors.New("another server is ordering a certificate")

// takeLease returns errLeased while another holds it. Delete leaseKey to give it back.
func (s store) takeLease(ctx context.Context) error {
	now := time.Now()
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		return database.ExecOne(ctx, tx, errLeased, upsert+` WHERE weir_certificates.updated < $4`,
			s.name(leaseKey), "", now.UnixMicro(), now.Add(-leaseFor).UnixMicro())
	})
}
