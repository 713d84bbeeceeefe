package eventlog

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/weir/weir/cache"
)

const (
	serversTopic = "servers"
	// answerWait is how long Servers waits for the servers that have not answered.
	answerWait = 250 * time.Millisecond
	// Servers report unasked every reportEvery, and a silent one is listed for forgetAfter.
	reportEvery = 20 * time.Second
	forgetAfter = time.Minute
	reportRetry = time.Second
	// maxErrorLength keeps a report small when many files are broken.
	maxErrorLength = 2000
)

// ErrOtherDatabase means that a live server shares this one's Redis namespace but not its
// database, so that the two would show different text.
var ErrOtherDatabase = errors.New("a running server in this Redis namespace uses another database")

// A Server is one process's report of how far it has followed the log.
type Server struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Address string `json:"address,omitempty"`
	Position
	// ReloadError says why the server's last reload failed, and is empty if it succeeded.
	ReloadError   string    `json:"reload_error,omitempty"`
	Self          bool      `json:"self"`
	Answered      bool      `json:"answered"` // false if the report is from before this call of Servers
	OtherDatabase bool      `json:"other_database"`
	Seen          time.Time `json:"seen"`
}

// A roster lists the other servers. It is kept by asking over the bus rather than in Redis's keys,
// where a killed server would look alive for a while.
type roster struct {
	reloadError atomic.Pointer[string] // this server's own

	mu      sync.Mutex
	servers map[string]Server
	changed chan struct{} // closed and replaced at each report
}

type report struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Address string `json:"address,omitempty"`
	Position
	ReloadError string `json:"reload_error,omitempty"`
	Asking      bool   `json:"asking,omitempty"`
	Leaving     bool   `json:"leaving,omitempty"`
}

// SetAddress says where this server listens, which tells it from others on its machine.
func (l *Log) SetAddress(address string) { l.listening.Store(address) }

func (l *Log) address() string {
	address, _ := l.listening.Load().(string)
	return address
}

// Servers asks every server in the namespace for its revision. It lists this one first, and
// includes those that have fallen silent within the last minute.
func (l *Log) Servers(ctx context.Context) []Server {
	asked := time.Now()
	if l.config.Redis != nil {
		if listeners, err := l.report(ctx, report{Asking: true}); err == nil {
			l.awaitReports(ctx, asked, listeners)
		}
	}
	self := Server{ID: l.id, Name: l.config.Server, Address: l.address(), Position: l.Position(), ReloadError: l.reloadError(), Self: true, Answered: true, Seen: asked}
	return append([]Server{self}, l.knownServers(asked)...)
}

// NoteReload records the outcome of this server's latest reload, for [Log.Servers].
func (l *Log) NoteReload(err error) {
	var text string
	if err != nil {
		text = err.Error()
		text = strings.ToValidUTF8(text[:min(len(text), maxErrorLength)], "")
	}
	l.roster.reloadError.Store(&text)
}

func (l *Log) reloadError() string {
	if text := l.roster.reloadError.Load(); text != nil {
		return *text
	}
	return ""
}

// OtherDatabases counts the known servers that use another database, without I/O.
func (l *Log) OtherDatabases() (count int) {
	for _, server := range l.knownServers(time.Time{}) {
		if server.OtherDatabase {
			count++
		}
	}
	return count
}

func (l *Log) awaitReports(ctx context.Context, asked time.Time, listeners int) {
	ctx, cancel := context.WithTimeout(ctx, answerWait)
	defer cancel()
	for ctx.Err() == nil {
		l.roster.mu.Lock()
		changed, answers := l.roster.changed, 1
		for _, server := range l.roster.servers {
			if !server.Seen.Before(asked) {
				answers++
			}
		}
		l.roster.mu.Unlock()
		if listeners >= 0 && answers >= listeners {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

func (l *Log) knownServers(asked time.Time) []Server {
	l.roster.mu.Lock()
	l.roster.forgetSilent()
	servers := slices.Collect(maps.Values(l.roster.servers))
	l.roster.mu.Unlock()
	for i, server := range servers {
		servers[i].Answered, servers[i].OtherDatabase = !server.Seen.Before(asked), l.otherEpoch(server.Epoch)
	}
	slices.SortFunc(servers, func(a, b Server) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return servers
}

func (r *roster) forgetSilent() {
	maps.DeleteFunc(r.servers, func(_ string, s Server) bool { return time.Since(s.Seen) > forgetAfter })
}

func (l *Log) otherEpoch(epoch string) bool {
	own := l.Position().Epoch
	return own != "" && epoch != "" && own != epoch
}

// join starts answering the other servers, and refuses to join a server that has another database.
func (l *Log) join() error {
	if l.config.Redis == nil {
		return nil
	}
	l.roster.servers, l.roster.changed = map[string]Server{}, make(chan struct{})
	asked, rejoined := make(chan struct{}, 1), make(chan struct{}, 1)
	unsubscribe := l.config.Redis.Subscribe(serversTopic, cache.Subscriber{
		Resync: func() { signal(rejoined) },
		Message: func(payload []byte) {
			var r report
			if json.Unmarshal(payload, &r) == nil && r.ID != l.id {
				l.record(r)
				if r.Asking {
					signal(asked)
				}
			}
		},
	})
	l.running.Go(func() {
		defer unsubscribe()
		l.answer(asked, rejoined)
	})
	for _, server := range l.Servers(l.ctx) {
		if server.OtherDatabase {
			return fmt.Errorf("%w: %s; give both the same database, or each its own namespace", ErrOtherDatabase, server.Name)
		}
	}
	return nil
}

// answer reports when asked, now and then, and on leaving.
func (l *Log) answer(asked, rejoined <-chan struct{}) {
	tick := time.NewTicker(reportEvery)
	defer tick.Stop()
	for r := (report{}); !r.Leaving; {
		select {
		case <-asked:
		case <-tick.C:
		case <-rejoined:
			r.Asking = true
		case <-l.ctx.Done():
			r.Leaving = true
		}
		if _, err := l.report(context.Background(), r); err != nil {
			tick.Reset(reportRetry)
		} else {
			r.Asking = false
			tick.Reset(reportEvery)
		}
	}
}

func (l *Log) report(ctx context.Context, r report) (listeners int, err error) {
	r.ID, r.Name, r.Address, r.Position, r.ReloadError = l.id, l.config.Server, l.address(), l.Position(), l.reloadError()
	payload, err := json.Marshal(r)
	if err != nil {
		return 0, err
	}
	return l.config.Redis.Publish(ctx, serversTopic, payload)
}

func (l *Log) record(r report) {
	l.roster.mu.Lock()
	defer l.roster.mu.Unlock()
	l.roster.forgetSilent()
	if r.Leaving {
		delete(l.roster.servers, r.ID)
		return
	}
	if l.roster.servers[r.ID].Epoch != r.Epoch && l.otherEpoch(r.Epoch) {
		l.config.Logger.Error("a server in this Redis namespace uses another database; edits do not pass between us", "server", r.Name)
	}
	l.roster.servers[r.ID] = Server{ID: r.ID, Name: r.Name, Address: r.Address, Position: r.Position, ReloadError: r.ReloadError, Seen: time.Now()}
	close(l.roster.changed)
	l.roster.changed = make(chan struct{})
}
