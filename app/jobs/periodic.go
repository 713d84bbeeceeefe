package jobs

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/weir/weir/internal/database"
)

// Every server that has a schedule wakes when it is due, and the one that moves the schedule's row on stores
// the job in the same transaction. River's own periodic jobs run on its leader alone, which skips a run
// when the leader changes, and all runs while the leader is a server of an older release.

// A schedule enqueues one job at each of its times.
type schedule struct {
	name    string // for the log
	id      string
	next    func(after time.Time) time.Time
	request request
}

// Every enqueues a job at each whole multiple of the interval, such as on the hour, once across all
// servers. If no server ran at one or more such times, one job makes up for them. Call it before the runner starts.
func (k *Kind[T]) Every(interval time.Duration, args T) error {
	if interval < time.Second {
		return errors.New("jobs: the interval of Every must be at least a second")
	}
	return k.schedule(interval.String(), args, func(after time.Time) time.Time { return after.Truncate(interval).Add(interval) })
}

// Cron is like [Kind.Every] for the times of a cron expression: "30 3 * * MON" is each Monday at 03:30 UTC.
// Start it with a zone for local time, as in "CRON_TZ=Europe/Berlin 30 3 * * MON".
func (k *Kind[T]) Cron(expression string, args T) error {
	fields := strings.Fields(expression)
	if len(fields) < 2 || !strings.HasPrefix(fields[0], "CRON_TZ=") && !strings.HasPrefix(fields[0], "TZ=") {
		fields = append([]string{"CRON_TZ=UTC"}, fields...) // servers' own zones may differ
	}
	spec := strings.Join(fields, " ")
	times, err := cron.ParseStandard(spec + " ") // the parser needs a space after the zone
	if err == nil && times.Next(time.Now()).IsZero() {
		err = errors.New("no such day comes")
	}
	if err != nil {
		return fmt.Errorf("jobs: the cron expression %q: %w", expression, err)
	}
	const everyHour = 1<<24 - 1
	if fixed, ok := times.(*cron.SpecSchedule); ok && fixed.Hour&everyHour != everyHour {
		return k.schedule(spec, args, byWallClock(*fixed))
	}
	return k.schedule(spec, args, times.Next)
}

// byWallClock gives each time of day one instant, as [time.Date] does. Package cron would leave out a
// time in the hour that the clocks skip, and give one in the hour that they repeat twice.
func byWallClock(readings cron.SpecSchedule) func(after time.Time) time.Time {
	zone := readings.Location
	readings.Location = time.UTC
	sameReadingIn := func(zone *time.Location, t time.Time) time.Time {
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	}
	return func(after time.Time) time.Time {
		reading := readings.Next(sameReadingIn(time.UTC, after.In(zone)))
		for !reading.IsZero() && !sameReadingIn(zone, reading).After(after) {
			reading = readings.Next(reading)
		}
		return sameReadingIn(zone, reading)
	}
}

func (k *Kind[T]) schedule(spec string, args T, next func(time.Time) time.Time) error {
	req, err := k.request(args, nil)
	if err != nil {
		return err
	}
	var names []string
	for _, w := range k.workers {
		names = append(names, w.name)
	}
	name, r := strings.Join(names, ","), k.workers[0].runner
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.started {
		return errors.New("jobs: schedule jobs before Site.Run or Runner.Start")
	}
	r.schedules = append(r.schedules, &schedule{name: name, id: database.Digest(name, spec, req.args), next: next, request: *req})
	return nil
}

// follow keeps to a schedule until ctx ends.
func (r *Runner) follow(ctx context.Context, s *schedule) {
	for ctx.Err() == nil {
		next, err := r.enqueueIfDue(ctx, s, time.Now())
		if err != nil && ctx.Err() == nil {
			r.log.Warn("a periodic job could not be stored, and will be tried again", "job", s.name, "error", err)
			next = time.Now().Add(watchInterval)
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(time.Until(next), time.Hour)): // a timer stands still while the machine sleeps
		}
	}
}

// enqueueIfDue returns the schedule's next time. A new schedule counts from now.
func (r *Runner) enqueueIfDue(ctx context.Context, s *schedule, now time.Time) (next time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, insertTimeout)
	defer cancel()
	err = r.db.Write(ctx, func(tx *sql.Tx) error {
		if err := database.Exec(ctx, tx, r.db.Dialect.Impatient); err != nil {
			return err
		}
		var last time.Time
		err := tx.QueryRowContext(ctx, `INSERT INTO weir_schedules (name, last) VALUES ($1, $2)
			ON CONFLICT (name) DO UPDATE SET last = weir_schedules.last RETURNING last`, s.id, now.UnixMicro()).Scan(database.ScanTime(&last))
		if next = s.next(last); err != nil || next.After(now) {
			return err
		}
		next = s.next(now)
		if _, err := tx.ExecContext(ctx, `UPDATE weir_schedules SET last = $1 WHERE name = $2`, now.UnixMicro(), s.id); err != nil {
			return err
		}
		req := s.request
		return req.outcome(r.insert(ctx, tx, []*request{&req}))
	})
	return next, err
}
