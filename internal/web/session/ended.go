package session

import (
	"context"
	"database/sql"
	"maps"
	"sync"
	"time"

	"github.com/weir/weir/internal/database"
)

const (
	// maxEnded bounds the memory, about 10 MB, that a flood of sign-outs can take. Past it, the older half are forgotten.
	maxEnded = 250_000
	// clockSkew is how far the clocks of two servers, and the commits that they stamp, may be apart.
	clockSkew = time.Minute
)

// endedSet holds the IDs of ended sessions, each with the time at which its last cookie expires.
type endedSet struct {
	mu           sync.RWMutex
	newer, older map[uint64]int64 // to microseconds since 1970
	unstored     map[uint64]int64

	readAt, sweptAt time.Time // only sync touches these
}

func (e *endedSet) has(id uint64) bool {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.newer[id] != 0 || e.older[id] != 0
}

// add needs the lock.
func (e *endedSet) add(id uint64, expires int64) {
	if e.newer == nil || len(e.newer) >= maxEnded/2 {
		e.newer, e.older = map[uint64]int64{}, e.newer
	}
	e.newer[id] = expires
}

func (e *endedSet) end(id uint64, expires time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.add(id, expires.UnixMicro())
	if e.unstored == nil {
		e.unstored = map[uint64]int64{}
	}
	if len(e.unstored) < maxEnded {
		e.unstored[id] = expires.UnixMicro()
	}
}

func (k *Keeper) storeEnded(ctx context.Context) error {
	e := &k.ended
	var rows [][]any
	e.mu.RLock()
	for id, expires := range e.unstored {
		rows = append(rows, []any{int64(id), k.now().UnixMicro(), expires})
	}
	e.mu.RUnlock()
	if len(rows) == 0 {
		return nil
	}
	err := k.db.Write(ctx, func(tx *sql.Tx) error {
		return k.db.Bulk(ctx, tx, nil, `INSERT INTO weir_ended_sessions (id, ended, expires) VALUES %s ON CONFLICT DO NOTHING`, rows)
	})
	if err == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		for _, row := range rows {
			delete(e.unstored, uint64(row[0].(int64)))
		}
	}
	return err
}

// readEnded takes in the sessions that have been ended since it last ran.
func (k *Keeper) readEnded(ctx context.Context) error {
	e, now := &k.ended, k.now()
	if now.Sub(e.sweptAt) > time.Hour {
		if err := k.sweepEnded(ctx, now); err != nil {
			return err
		}
	}
	err := database.Each(ctx, k.db.Reader, func(rows *sql.Rows) error {
		var id, expires int64
		err := rows.Scan(&id, &expires)
		e.mu.Lock()
		defer e.mu.Unlock()
		e.add(uint64(id), expires)
		return err
	}, `SELECT id, expires FROM weir_ended_sessions WHERE ended > $1 ORDER BY ended`, e.readAt.Add(-clockSkew).UnixMicro())
	if err == nil {
		e.readAt = now
	}
	return err
}

// sweepEnded forgets the sessions whose cookies have expired, and the rows that no server would keep.
func (k *Keeper) sweepEnded(ctx context.Context, now time.Time) error {
	e := &k.ended
	e.mu.Lock()
	expired := func(_ uint64, expires int64) bool { return expires < now.UnixMicro() }
	maps.DeleteFunc(e.newer, expired)
	maps.DeleteFunc(e.older, expired)
	e.mu.Unlock()
	e.sweptAt = now
	_, err := k.db.Writer.ExecContext(ctx, `DELETE FROM weir_ended_sessions
		WHERE expires < $1 OR ended < (SELECT ended FROM weir_ended_sessions ORDER BY ended DESC LIMIT 1 OFFSET $2)`, now.UnixMicro(), maxEnded)
	return err
}
