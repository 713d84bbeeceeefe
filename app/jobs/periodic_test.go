package jobs

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/internal/testenv/storetest"
)

func periodic(t *testing.T, config store.Config, handle func(context.Context, Job[string]) error) (*Runner, *Kind[string]) {
	r, err := New(Config{Store: storetest.Open(t, config)})
	if err != nil {
		t.Fatal(err)
	}
	kind, err := Define(r, "tick", handle, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return r, kind
}

func idle(context.Context, Job[string]) error { return nil }

func TestEachTimeGivesOneJobAcrossServers(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		var servers []*Runner
		for range 3 {
			r, kind := periodic(t, config, idle)
			if err := kind.Cron("CRON_TZ=Asia/Kolkata 30 8 * * *", "daily"); err != nil { // 03:00 UTC
				t.Fatal(err)
			}
			servers = append(servers, r)
		}
		for _, step := range []struct {
			now  string
			jobs int
		}{{"01 04:00", 0}, {"02 02:59", 0}, {"02 03:00", 1}, {"02 02:59", 1}, {"02 03:01", 1}, {"09 12:00", 2}, {"10 03:00", 3}} {
			now, _ := time.Parse("2006-01-02 15:04", "2027-03-"+step.now)
			var wg sync.WaitGroup
			for _, r := range servers {
				wg.Go(func() {
					if next, err := r.enqueueIfDue(t.Context(), r.schedules[0], now); err != nil || !next.After(now) || next.UTC().Hour() != 3 {
						t.Errorf("at %s the next time is %v, %v", step.now, next, err)
					}
				})
			}
			wg.Wait()
			if stats, err := servers[0].Stats(t.Context()); err != nil || stats.Queues[0].Depth != step.jobs {
				t.Fatalf("at %s: %+v, %v; want %d jobs", step.now, stats, err, step.jobs)
			}
		}
	})
}

func TestARunnerKeepsToItsSchedules(t *testing.T) {
	t.Parallel()
	ran := make(chan string, 100)
	r, kind := periodic(t, store.Config{Dir: t.TempDir()}, func(_ context.Context, job Job[string]) error { ran <- job.Args; return nil })
	for _, bad := range []string{"", "* * *", "61 * * * *", "0 0 30 2 *", "TZ=UTC", "CRON_TZ=Mars/Olympus 0 0 * * *"} {
		if err := kind.Cron(bad, ""); err == nil || !strings.Contains(err.Error(), "cron expression") {
			t.Errorf("%q gives %v", bad, err)
		}
	}
	if kind.Every(0, "") == nil || kind.Cron("@yearly", "rare") != nil || kind.Every(time.Second, "often") != nil || r.Start(t.Context()) != nil {
		t.Fatal("the wrong schedules were refused")
	}
	if got := <-ran; got != "often" || kind.Every(time.Hour, "late") == nil {
		t.Errorf("%s ran, or a schedule was taken after Start", got)
	}
	if err := r.Stop(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestATimeOfDayComesOnceWhenTheClocksChange(t *testing.T) {
	r, kind := periodic(t, store.Config{Dir: t.TempDir()}, func(context.Context, Job[string]) error { return nil })
	for _, tc := range []struct {
		expression, from string
		want             int // times in the 72 hours that follow
	}{
		{"CRON_TZ=Europe/Berlin 30 2 * * *", "2027-03-26", 3}, {"CRON_TZ=Europe/Berlin 30 2 * * *", "2027-10-29", 3},
		{"CRON_TZ=America/New_York 30 2 * * *", "2027-03-12", 3}, {"CRON_TZ=America/New_York 30 1 * * *", "2027-11-05", 3},
		{"CRON_TZ=America/Santiago @daily", "2027-09-03", 3}, {"CRON_TZ=Europe/Berlin 0,30 2 * * *", "2027-10-29", 6},
		{"CRON_TZ=Europe/Berlin 30 * * * *", "2027-03-26", 72}, {"CRON_TZ=Europe/Berlin 30 * * * *", "2027-10-29", 72},
	} {
		from, err := time.Parse(time.DateTime, tc.from+" 12:00:00")
		if err := errors.Join(err, kind.Cron(tc.expression, "")); err != nil {
			t.Fatal(err)
		}
		next, got := r.schedules[len(r.schedules)-1].next, 0
		for at := next(from); at.Sub(from) < 72*time.Hour; at = next(at.Add(time.Millisecond)) {
			got++
		}
		if got != tc.want {
			t.Errorf("%s from %s came %d times, want %d", tc.expression, tc.from, got, tc.want)
		}
	}
}
