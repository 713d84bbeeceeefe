package i18n

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/internal/provenance"
)

const (
	// maxUnrecorded bounds the releases that are held in memory while the database cannot take their links.
	maxUnrecorded = 3
	// A failed recording is tried again after recordRetry, and Close lets a running one go on for recordGrace.
	recordRetry = 10 * time.Second
	recordGrace = 2 * time.Second
)

// origins records which source text each translation in the files was made for, and reads that back
// for the editor. It works in the background, so that it delays neither a start nor a reload.
type origins struct {
	catalog *Catalog
	store   provenance.Store
	wake    chan struct{}

	mu         sync.Mutex
	unrecorded []*Files // oldest first

	turn    chan struct{} // a lock that a context can give up on; it guards the fields below
	epoch   string
	last    *Files                       // recorded last
	indexes map[string]*provenance.Index // of the locales that the editor has asked for
}

// newOrigins returns nil if the catalog's store cannot remember origins.
func newOrigins(c *Catalog) *origins {
	store, ok := c.config.Store.(interface{ Provenance() provenance.Store })
	if !ok {
		return nil
	}
	return &origins{
		catalog: c, store: store.Provenance(), wake: make(chan struct{}, 1), turn: make(chan struct{}, 1),
		indexes: map[string]*provenance.Index{},
	}
}

// observe queues files to be recorded.
func (o *origins) observe(files *Files) {
	if o == nil {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.unrecorded) == maxUnrecorded {
		o.unrecorded = o.unrecorded[:maxUnrecorded-1]
	}
	o.unrecorded = append(o.unrecorded, files)
	select {
	case o.wake <- struct{}{}:
	default:
	}
}

// run records until the catalog is closed, and once more then, since a command may end as soon as it has started.
func (o *origins) run(closed context.Context) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(closed, func() { time.AfterFunc(recordGrace, cancel) })()
	var retry <-chan time.Time
	for last := false; !last; {
		select {
		case <-o.wake:
		case <-retry:
		case <-closed.Done():
			last = true
		}
		err := o.locked(ctx, func() error { return o.recordAll(ctx) })
		if err != nil && retry == nil {
			o.catalog.config.Logger.Warn("cannot record which source each translation was made for", "error", err)
		}
		if retry = nil; err != nil {
			retry = time.After(recordRetry)
		}
	}
}

func (o *origins) locked(ctx context.Context, work func() error) error {
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// recordAll empties the queue. The caller has the turn.
func (o *origins) recordAll(ctx context.Context) error {
	if epoch := o.catalog.progress.Load().Epoch; epoch != o.epoch {
		o.epoch, o.last = epoch, nil // a restored database has other links
		clear(o.indexes)
	}
	for {
		o.mu.Lock()
		queue := slices.Clone(o.unrecorded)
		o.mu.Unlock()
		if len(queue) == 0 {
			return nil
		}
		r := recording{origins: o, files: queue[0]}
		if err := r.run(ctx); err != nil {
			return err
		}
		o.last = r.files
		o.mu.Lock()
		o.unrecorded = slices.Delete(o.unrecorded, 0, 1)
		o.mu.Unlock()
	}
}

// read returns the latest links of the locales. While the database fails, they are the last good ones.
func (o *origins) read(ctx context.Context, locales ...string) (indexes map[string]*provenance.Index) {
	if o == nil {
		return nil
	}
	_ = o.locked(ctx, func() (err error) {
		if !o.catalog.log.ReadsFail() {
			_ = o.recordAll(ctx) // run reports a failure, and tries again
			err = o.update(ctx, locales)
		}
		indexes = maps.Clone(o.indexes)
		return err
	})
	return indexes
}

func (o *origins) update(ctx context.Context, locales []string) error {
	counts, err := o.store.Counts(ctx)
	if err != nil {
		return err
	}
	for _, locale := range locales {
		if counts[locale] == o.indexes[locale].Batches() {
			continue
		}
		batches, err := o.store.Batches(ctx, locale)
		if err != nil {
			return err
		}
		o.indexes[locale] = provenance.NewIndex(batches)
	}
	return nil
}
