package eventlog

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/cache"
)

// Config configures a [Log]. Zero means default.
type Config struct {
	// Store keeps and numbers the events. Without one they are only announced.
	Store Store
	// Redis carries announcements. Without it other servers find events at their next poll.
	Redis *cache.Redis
	// Server names this server in [Log.Servers]. Default: the host's name.
	Server string
	Logger *slog.Logger
}

// A Log is one server's end of the event log. It is safe for concurrent use.
type Log struct {
	config Config
	id     string

	position  atomic.Pointer[Position] // the followers have had every event up to here
	readsFail atomic.Bool
	listening atomic.Value // a string; see SetAddress

	turn      sync.Mutex // held while followers are called, and guards them and early
	followers []Follower
	// early has the events that were announced ahead of their turn while the store could not be read, by first revision.
	early map[int64][]Event

	inbox       chan announcement
	missed      chan struct{} // an announcement may have been lost
	unannounced atomic.Bool   // without a store: the other servers missed events from here
	roster      roster

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// A Batch is events that followers apply in one step, such as those of one commit.
type Batch struct {
	Position // after the events
	Events   []Event
	// Token identifies the batch on every server when there is no store to number it.
	Token string
	// Local is true if this server appended all the events just now.
	Local bool
	// Restored is true if the database was replaced, so that earlier revisions no longer order anything.
	Restored bool
}

// A Follower applies a batch. It holds up later events, and must not call Append, Purge or CatchUp.
// The log moves on whatever it returns; its error goes to the caller that appended an invalidation.
type Follower func(ctx context.Context, batch Batch) error

// Open starts to follow the log from its present end. Close it when done.
func Open(config Config) (*Log, error) {
	if config.Server == "" {
		config.Server, _ = os.Hostname()
	}
	config.Logger = cmp.Or(config.Logger, slog.Default())
	l := &Log{
		config: config, id: rand.Text(), early: map[int64][]Event{},
		inbox: make(chan announcement, maxWaiting), missed: make(chan struct{}, 1),
	}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	l.position.Store(&Position{})
	if err := l.start(); err != nil {
		l.Close()
		return nil, err
	}
	return l, nil
}

func (l *Log) start() error {
	if l.config.Store != nil {
		head, err := l.head(l.ctx)
		if err != nil {
			return err
		}
		l.position.Store(&head)
	} else if l.config.Redis == nil {
		return nil
	}
	epoch := l.Position().Epoch
	unsubscribe := l.subscribe(epoch)
	l.running.Go(func() { l.run(epoch, unsubscribe) })
	return l.join()
}

// Close stops following. The Store and Redis stay open.
func (l *Log) Close() {
	l.cancel()
	l.running.Wait()
}

// Position returns how far this server has followed.
func (l *Log) Position() Position { return *l.position.Load() }

// Follow hands follower every later batch, after the followers that were added before it.
// If started is not nil, it is first told the position that those batches continue from.
func (l *Log) Follow(follower Follower, started func(Position)) {
	l.turn.Lock()
	defer l.turn.Unlock()
	if started != nil {
		started(l.Position())
	}
	l.followers = append(l.followers, follower)
}

// Purge makes every server drop its cached pages with those tags or paths, or all if both are empty.
func (l *Log) Purge(ctx context.Context, tags, paths []string) error {
	if err := l.CatchUp(ctx); err != nil {
		return err
	}
	return l.Append(ctx, Change{Event: Event{Kind: Purged, Tags: tags, Paths: paths}})
}

// Append commits changes, all or none, and returns once this server's followers have applied them.
// Call [Log.CatchUp] just before, so that they are announced under the database's present epoch.
func (l *Log) Append(ctx context.Context, changes ...Change) error {
	a, err := l.commit(ctx, changes)
	if err != nil {
		return err
	}
	if len(a.Events) == 0 {
		return l.CatchUp(ctx) // another server may just have made the same changes
	}
	ctx = context.WithoutCancel(ctx)
	if a.Events[0].Kind == Invalidated {
		// Applying it may wait for a slow source, which must not hold up the other servers.
		l.announce(ctx, a)
		err = l.receive(ctx, a)
	} else {
		_ = l.receive(ctx, a) // another server's invalidation may fail here, which is no fault of this change
		l.announce(ctx, a)
	}
	if last := a.last(); l.Position().Revision < last {
		return fmt.Errorf("stored as revision %d, which this server shows once it can read the log before it", last)
	}
	return err
}

func (l *Log) commit(ctx context.Context, changes []Change) (a announcement, err error) {
	a = announcement{From: l.id, Epoch: l.Position().Epoch}
	if l.config.Store != nil {
		if a.Events, err = l.config.Store.Commit(ctx, changes); err != nil {
			return a, fmt.Errorf("storing the change: %w", err)
		}
		return a, nil
	}
	a.Token = rand.Text()
	for _, change := range changes {
		change.Time = time.Now()
		a.Events = append(a.Events, change.Event)
	}
	return a, nil
}

// ReadsFail reports whether the last read of the log or of edits failed.
func (l *Log) ReadsFail() bool { return l.readsFail.Load() }

// NoteRead records the outcome of a read of the log or of edits. It logs when reads start to fail and when they recover.
func (l *Log) NoteRead(err error) {
	if l.ctx.Err() != nil || errors.Is(err, context.Canceled) || l.readsFail.Swap(err != nil) == (err != nil) {
		return
	}
	if err != nil {
		l.config.Logger.Warn("cannot read edits; serving the last good translations", "error", err)
	} else {
		l.config.Logger.Info("edits can be read again")
	}
}
