package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/provenance"
)

// Provenance is where a catalog remembers which source text each translation was made for.
func (s *Store) Provenance() provenance.Store { return provenanceStore{s.db} }

type provenanceStore struct{ db *database.DB }

func (p provenanceStore) Add(ctx context.Context, batch provenance.Batch, sources map[uint64]string) error {
	var texts [][]any
	// In one order, so that two servers that add the same texts cannot deadlock.
	for _, hash := range slices.Sorted(maps.Keys(sources)) {
		if database.Storable(sources[hash]) {
			texts = append(texts, []any{int64(hash), sources[hash]})
		}
	}
	return p.db.Write(ctx, func(tx *sql.Tx) error {
		if err := p.db.Bulk(ctx, tx, nil, `INSERT INTO weir_source_texts (hash, text) VALUES %s ON CONFLICT DO NOTHING`, texts); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO weir_provenance (id, locale, time, links) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			batch.ID, batch.Locale, batch.Time.UnixMicro(), provenance.Encode(batch.Links))
		return err
	})
}

func (p provenanceStore) Has(ctx context.Context, id string) (bool, error) {
	var count int
	err := p.db.Reader.QueryRowContext(ctx, `SELECT count(*) FROM weir_provenance WHERE id = $1`, id).Scan(&count)
	return count > 0, err
}

func (p provenanceStore) Counts(ctx context.Context) (map[string]int, error) {
	counts := map[string]int{}
	err := database.Each(ctx, p.db.Reader, func(rows *sql.Rows) error {
		var locale string
		var count int
		err := rows.Scan(&locale, &count)
		counts[locale] = count
		return err
	}, `SELECT locale, count(*) FROM weir_provenance GROUP BY locale`)
	return counts, err
}

func (p provenanceStore) Batches(ctx context.Context, locale string) (batches []provenance.Batch, err error) {
	err = database.Each(ctx, p.db.Reader, func(rows *sql.Rows) error {
		batch := provenance.Batch{Locale: locale}
		var links string
		err := rows.Scan(&batch.ID, database.ScanTime(&batch.Time), &links)
		if err == nil {
			batch.Links, err = provenance.Decode(links)
		}
		batches = append(batches, batch)
		return err
	}, `SELECT id, time, links FROM weir_provenance WHERE locale = $1 ORDER BY time`, locale)
	return batches, err
}

func (p provenanceStore) Sources(ctx context.Context, hashes []uint64) (map[uint64]string, error) {
	var wanted [][]any
	for _, hash := range hashes {
		wanted = append(wanted, []any{int64(hash)})
	}
	texts := map[uint64]string{}
	err := p.db.Read(ctx, func(tx *sql.Tx) error {
		return p.db.Bulk(ctx, tx, func(rows *sql.Rows) error {
			var hash int64
			var text string
			err := rows.Scan(&hash, &text)
			texts[uint64(hash)] = text
			return err
		}, `SELECT hash, text FROM weir_source_texts WHERE hash IN (%s)`, wanted)
	})
	return texts, err
}
