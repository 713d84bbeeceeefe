package database

import (
	"context"
	"database/sql"

	"github.com/riverqueue/river/riverdriver"
)

// localNotices is a River driver whose notices of new jobs stay in this process. River's own for
// SQLite reads them from a table twenty times a second, which would be most of an idle server's CPU.
// Other processes find a job at their next fetch, within a second.
//
// A notice leaves before its transaction commits. That is sound on SQLite alone, where the fetch
// that it prompts has to wait for that transaction's lock.
type localNotices struct {
	riverdriver.Driver[*sql.Tx]
	notices chan *riverdriver.Notification
}

func withLocalNotices(driver riverdriver.Driver[*sql.Tx]) riverdriver.Driver[*sql.Tx] {
	return localNotices{driver, make(chan *riverdriver.Notification, 64)}
}

func (d localNotices) UnwrapExecutor(tx *sql.Tx) riverdriver.ExecutorTx {
	return noticeSender{d.Driver.UnwrapExecutor(tx), d.notices}
}

func (d localNotices) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return noticeReceiver{d.Driver.GetListener(params), d.notices}
}

type noticeSender struct {
	riverdriver.ExecutorTx
	notices chan<- *riverdriver.Notification
}

func (s noticeSender) NotifyMany(_ context.Context, params *riverdriver.NotifyManyParams) error {
	for _, payload := range params.Payload {
		select {
		case s.notices <- &riverdriver.Notification{Topic: params.Topic, Payload: payload}:
		default: // nobody here runs jobs
		}
	}
	return nil
}

type noticeReceiver struct {
	riverdriver.Listener
	notices <-chan *riverdriver.Notification
}

func (r noticeReceiver) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	select {
	case notice := <-r.notices:
		return notice, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
