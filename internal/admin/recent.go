package admin

import (
	"sync"
	"time"

	"github.com/weir/weir/internal/admin/access"
)

const (
	recentFor = time.Hour
	maxRecent = 1024
)

// recent remembers the credentials that the database accepted lately, so that the dashboard and
// the scraper can still read the numbers when it is down.
type recent struct {
	mu    sync.Mutex
	users map[credential]sighting
}

type sighting struct {
	user access.Token
	at   time.Time
}

func newRecent() *recent { return &recent{users: map[credential]sighting{}} }

func (r *recent) add(cred credential, user access.Token) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.users) >= maxRecent {
		clear(r.users) // those in use are back with their next request
	}
	r.users[cred] = sighting{user, time.Now()}
}

func (r *recent) remove(cred credential) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.users, cred)
}

// forget removes every credential of a token.
func (r *recent) forget(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for cred, seen := range r.users {
		if seen.user.Name == name {
			delete(r.users, cred)
		}
	}
}

func (r *recent) find(cred credential) (access.Token, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	seen, ok := r.users[cred]
	return seen.user, ok && time.Since(seen.at) < recentFor
}
