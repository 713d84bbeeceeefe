package eventlog

import (
	"context"
	"encoding/json"

	"github.com/weir/weir/cache"
)

// maxAnnouncementSize keeps a large import off Redis. The other servers read it from the store.
const maxAnnouncementSize = 128 << 10

// An announcement tells the other servers of one commit.
type announcement struct {
	From   string  `json:"from"`
	Epoch  string  `json:"epoch,omitempty"`
	Token  string  `json:"token,omitempty"`
	Events []Event `json:"events,omitempty"` // none means only that something has happened
}

func (a announcement) last() int64 { return a.Events[len(a.Events)-1].Revision }

func eventsTopic(epoch string) string { return "events:" + epoch }

// announce publishes a. If that fails the others find it in the store, or without one, get substitutes later.
func (l *Log) announce(ctx context.Context, a announcement) {
	if l.config.Redis == nil {
		return
	}
	payload, err := json.Marshal(a)
	if len(payload) > maxAnnouncementSize && l.config.Store != nil {
		payload, err = json.Marshal(announcement{From: l.id})
	}
	if err == nil {
		_, err = l.config.Redis.Publish(ctx, eventsTopic(a.Epoch), payload)
	}
	if err != nil && l.config.Store == nil {
		l.unannounced.Store(true)
	}
}

func (l *Log) subscribe(epoch string) (cancel func()) {
	if l.config.Redis == nil {
		return func() {}
	}
	return l.config.Redis.Subscribe(eventsTopic(epoch), cache.Subscriber{
		Resync: l.PollSoon,
		Message: func(payload []byte) {
			var a announcement
			if json.Unmarshal(payload, &a) != nil || a.From == l.id {
				return
			}
			select {
			case l.inbox <- a:
			default:
				l.PollSoon()
			}
		},
	})
}
