//go:build unix

package chaos

import (
	"database/sql"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

// redelivery is the time limit of a webhook's job, plus a minute.
const redelivery = 30*time.Second + time.Minute

// messagesQueue asks until the database answers in time, since the stats leave the jobs out otherwise.
func messagesQueue(t *testing.T, s *fleet.Server) jobs.QueueStats {
	var queues []jobs.QueueStats
	testenv.Eventually(t, "the stats have the queues", func() bool {
		queues = s.Stats().Jobs.Queues
		return len(queues) > 0
	})
	return queues[0]
}

func drained(t *testing.T, s *fleet.Server) func() bool {
	return func() bool {
		time.Sleep(100 * time.Millisecond)
		q := messagesQueue(t, s)
		return q.Depth+q.Claimed == 0
	}
}

func openDatabase(t *testing.T, url, dir string) *sql.DB {
	s, err := store.Open(t.Context(), store.Config{URL: url, Dir: dir})
	check(t, err)
	t.Cleanup(func() { _ = s.Close() })
	return s.DB()
}

// skipTheWait makes the brief run's crash look long past. No server may be running.
func skipTheWait(t *testing.T, db *sql.DB) {
	if !long {
		table := "river_job"
		if _, err := db.Exec(`SELECT 1 FROM river_job`); err != nil {
			table = "weir_jobs.river_job" // on PostgreSQL
		}
		_, err := db.Exec(`UPDATE `+table+` SET attempted_at = $1 WHERE state = 'running'`, time.Now().UTC().Add(-time.Hour))
		check(t, err)
	}
}

func TestWebhookBurstWithKill(t *testing.T) {
	engines(t, func(t *testing.T, database string) {
		const workers = 4
		s := weir.Serve(t, "--database", database, "--queues", fmt.Sprintf("{messages: {workers: %d}}", workers))
		var acknowledged atomic.Int64
		var senders sync.WaitGroup
		for sender := range 50 {
			senders.Go(func() {
				// As real senders do, each repeats a delivery until it is acknowledged, and never after.
				for n := sender; n < burst; n += 50 {
					for s.Deliver(fmt.Sprint(n), fmt.Sprint("hook", n), "delivered") != nil && t.Context().Err() == nil {
						time.Sleep(50 * time.Millisecond)
					}
					acknowledged.Add(1)
				}
			})
		}

		stop := watch(s, workers)
		testenv.Eventually(t, "the burst is well under way", func() bool { return acknowledged.Load() >= burst*2/5 })
		noFailures(t, stop())
		s.Kill()
		t.Logf("killed after %d acknowledgements", acknowledged.Load())
		skipTheWait(t, openDatabase(t, database, s.DataDir))
		s.Start()

		stop = watch(s, workers)
		defer stop()
		senders.Wait()
		within(t, 4*time.Minute, "every job has run", drained(t, s))
		noFailures(t, stop())
		edits := map[string]int{}
		for _, event := range s.History() {
			edits[event.Key]++
		}
		for n := range burst {
			if got := edits[fmt.Sprint("hook", n)]; got != 1 {
				t.Fatalf("delivery %d made %d edits", n, got)
			}
		}
	})
}

// watch keeps asking for pages, and for how many jobs are running.
func watch(s *fleet.Server, workers int) (stop func() fleet.Outcome) {
	return fleet.Load(25, func(n int) error {
		if n%5 != 0 {
			_, err := s.Page("de")
			return err
		}
		var stats fleet.Stats
		err := s.Admin(http.MethodGet, "/api/stats", "", &stats)
		for _, q := range stats.Jobs.Queues {
			if q.Running > workers {
				return fmt.Errorf("%d jobs run at once", q.Running)
			}
		}
		return err
	})
}

func TestJobOfKilledWorkerRunsAgain(t *testing.T) {
	t.Parallel()
	database := testenv.Postgres(t)
	s, db := weir.Serve(t, "--database", database), openDatabase(t, database, "")
	hold, err := db.Begin()
	check(t, err)
	_, err = hold.Exec(`SELECT * FROM weir_head FOR UPDATE`) // no edit can finish
	check(t, err)
	check(t, s.Deliver("1", fleet.Key(0), "earlier"))
	check(t, s.Deliver("2", fleet.Key(1), "earlier"))
	testenv.Eventually(t, "both jobs run", func() bool { return messagesQueue(t, s).Running == 2 })
	s.Kill()
	check(t, hold.Rollback())
	skipTheWait(t, db)

	other := weir.Serve(t, "--database", database)
	check(t, other.Deliver("3", fleet.Key(1), "later"))
	within(t, redelivery, "the jobs have run again", drained(t, other))
	if texts, err := other.Page("de"); err != nil || texts[0] != "earlier" || texts[1] != "later" {
		t.Errorf("the page shows %q; %v", texts, err)
	}
}
