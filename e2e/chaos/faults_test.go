//go:build unix

package chaos

import (
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/fleet"
)

func TestPagesAndEditsRideOutFaults(t *testing.T) {
	t.Parallel()
	for _, fault := range fleet.Faults {
		if !long && fault.Name == "database cut off" {
			continue // an edit takes its whole time limit to fail
		}
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			rideOut(t, fault.Setup(t))
		})
	}
}

func rideOut(t *testing.T, rig fleet.Rig) {
	flags := append(rig.Flags(), "--cache-lifetime", cacheLifetime)
	a, b := weir.Serve(t, flags...), weir.Serve(t, flags...)
	check(t, a.Edit(fleet.Key(0), "before"))
	within(t, 5*time.Second, "both show the first edit", allShow("before", a, b))
	stop := fleet.Browse(40, a, b)
	defer stop()

	rig.Break()
	over, last := time.After(outage), "before"
	if rig.StopsEdits {
		if a.Edit(fleet.Key(0), "lost") == nil || b.Deliver("lost", fleet.Key(0), "lost") == nil {
			t.Error("what could not be stored was acknowledged")
		}
	} else {
		last = "during"
		check(t, a.Edit(fleet.Key(0), last))
		if !allShow(last, a)() {
			t.Error("the server that took the edit does not show it")
		}
		within(t, time.Minute, "the edit arrives without Redis", allShow(last, b))
	}
	<-over
	if _, err := b.Page("pl"); err != nil {
		t.Errorf("a locale that nobody had asked for: %v", err)
	}
	if !allShow(last, a, b)() || a.Ready() != nil {
		t.Error("an edit was forgotten, or the server reports itself unready")
	}

	if rig.StopsEdits {
		rig.Mend()
		within(t, time.Minute, "webhooks are stored again", func() bool { return b.Deliver("late", fleet.Key(0), "late") == nil })
		within(t, 90*time.Second, "jobs run again", allShow("late", a, b))
	} else {
		check(t, b.Edit(fleet.Key(0), "late"))
		rig.Mend()
		within(t, 5*time.Second, "the edit arrives after Redis's return", allShow("late", a, b))
	}
	// Polling alone would have passed the checks above; a roll call needs Redis at both ends.
	within(t, 15*time.Second, "the servers hear each other again", func() bool { return a.Peers() == 2 && b.Peers() == 2 })
	noFailures(t, stop())
}

func TestStartsWithRedisDown(t *testing.T) {
	t.Parallel()
	redis := testenv.Redis(t, "--requirepass", "redis-password")
	redis.Kill()
	database := strings.Replace(testenv.Postgres(t), "@", ":database-password@", 1)
	flags := []string{"--redis", "redis://:redis-password@" + redis.Addr, "--database", database}
	a, b := weir.Serve(t, flags...), weir.Serve(t, flags...)
	if !allShow("file", a, b)() {
		t.Fatal("no page without Redis")
	}
	check(t, a.Edit(fleet.Key(0), "edited"))
	redis.Start()
	within(t, 5*time.Second, "the edit arrives", allShow("edited", a, b))
	within(t, 5*time.Second, "the servers hear each other", func() bool { return a.Peers() == 2 })
	if log := a.Log(); strings.Contains(log, "-password") || strings.Contains(log, testenv.WebhookSecret) {
		t.Errorf("a secret is in the log:\n%s", log)
	}
}
