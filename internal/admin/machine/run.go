package machine

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/database"
)

const (
	// parallel requests hide the model's latency, and stay under the rate limits of small accounts.
	parallel = 4
	// legTime is how long a job goes on starting requests. A shutdown waits for it; a shorter one rewrites the list more often.
	legTime = 5 * time.Second
	// maxFailures in a row end a run. With pauses that double from a second, that is after four minutes.
	maxFailures = 9
	// maxWait is the longest pause that a run sits out. A daily limit asks for more.
	maxWait = time.Hour
	// maxListBytes keeps the list within a job's arguments. A second run drafts what is left.
	maxListBytes = 1 << 20
)

var errEnded = errors.New("the run has ended")

// A Run is the progress of a locale's latest run.
type Run struct {
	Running bool `json:"running"`
	Total   int  `json:"total"`
	Drafted int  `json:"drafted"`
	// Skipped messages got no valid text from the model, or a translation or draft from someone else first.
	Skipped int `json:"skipped"`
	// Error is why the run ended early or, while it is running, why it pauses.
	Error string `json:"error,omitempty"`
}

// A leg is one job of a run: the run as it stands, and the messages that are left.
type leg struct {
	Run
	ID             int64
	Locale, Author string
	Left           [][2]string // context and key
	Failures       int
}

// Runs returns the latest run of each locale that has had one.
func (t *Translator) Runs(ctx context.Context) (map[string]*Run, error) {
	runs := map[string]*Run{}
	err := database.Each(ctx, t.db.Reader, func(rows *sql.Rows) error {
		var locale string
		var r Run
		err := rows.Scan(&locale, &r.Running, &r.Total, &r.Drafted, &r.Skipped, &r.Error)
		runs[locale] = &r
		return err
	}, `SELECT locale, running, total, drafted, skipped, error FROM weir_machine_runs`)
	return runs, err
}

// Start begins to draft the messages of a locale that have neither a translation nor a draft, unless a run is under way.
func (t *Translator) Start(ctx context.Context, locale, author string) error {
	left, err := t.missing(ctx, locale)
	if err != nil {
		return err
	}
	first := leg{Run: Run{Running: true, Total: len(left)}, ID: time.Now().UnixMicro(), Locale: locale, Author: author, Left: left}
	return t.db.Write(ctx, func(tx *sql.Tx) error {
		underWay := errors.New("under way")
		err := database.ExecOne(ctx, tx, underWay, `INSERT INTO weir_machine_runs (locale, id, running, total, drafted, skipped, error)
			VALUES ($1, $2, 1, $3, 0, 0, '') ON CONFLICT (locale) DO UPDATE
			SET id = excluded.id, running = 1, total = excluded.total, drafted = 0, skipped = 0, error = ''
			WHERE weir_machine_runs.running = 0`, locale, first.ID, first.Total)
		if errors.Is(err, underWay) {
			return nil
		} else if err != nil {
			return err
		}
		return t.job.EnqueueTx(ctx, tx, first)
	})
}

// Stop ends a locale's run. Its drafts stay, and requests that are under way may add theirs.
func (t *Translator) Stop(ctx context.Context, locale string) error {
	return t.db.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE weir_machine_runs SET running = 0, error = 'It was stopped.' WHERE locale = $1 AND running = 1`, locale)
		return err
	})
}

func (t *Translator) missing(ctx context.Context, locale string) (names [][2]string, err error) {
	existing, err := t.drafts.List(ctx, locale)
	if err != nil {
		return nil, err
	}
	seen, size := map[[2]string]bool{}, 0
	for _, d := range existing {
		seen[[2]string{d.Context, d.Key}] = true
	}
	for q := (i18n.Query{Locale: locale, Status: i18n.Missing, Limit: 1000}); size < maxListBytes; q.Offset += q.Limit {
		page, err := t.catalog.List(ctx, q)
		if err != nil || len(page.Entries) == 0 {
			return names, err
		}
		for _, entry := range page.Entries {
			if name := [2]string{entry.Context, entry.Key}; !seen[name] && size < maxListBytes {
				seen[name], names, size = true, append(names, name), size+len(entry.Context)+len(entry.Key)
			}
		}
	}
	return names, nil
}

func (t *Translator) runLeg(ctx context.Context, job jobs.Job[leg]) error {
	l, began := job.Args, time.Now()
	var pause time.Duration
	err := t.record(ctx, l)
	for err == nil && l.Running {
		if pause > 0 || time.Since(began) > legTime {
			// The key keeps a job that is run again from forking the chain.
			return t.job.Enqueue(ctx, l, jobs.After(pause), jobs.Key(fmt.Sprint(job.ID, l.ID)))
		}
		if pause, err = t.draftSome(ctx, &l); err == nil {
			err = t.record(ctx, l)
		}
	}
	if errors.Is(err, errEnded) {
		return nil
	}
	return err
}

// record stores a run's progress, and fails with errEnded if the run was stopped or replaced.
func (t *Translator) record(ctx context.Context, l leg) error {
	return t.db.Write(ctx, func(tx *sql.Tx) error {
		return database.ExecOne(ctx, tx, errEnded, `UPDATE weir_machine_runs SET running = $3, drafted = $4, skipped = $5, error = $6
			WHERE locale = $1 AND id = $2 AND running = 1`, l.Locale, l.ID, database.Flag(l.Running), l.Drafted, l.Skipped, l.Error)
	})
}

// draftSome tries the next few messages at once, and returns how long to pause before the next.
func (t *Translator) draftSome(ctx context.Context, l *leg) (pause time.Duration, err error) {
	count := parallel
	if l.Failures > 0 {
		count = 1 // refused requests count against a rate limit too
	}
	names := l.Left[:min(count, len(l.Left))]
	outcomes := make([]error, len(names))
	var requests sync.WaitGroup
	for i, name := range names {
		requests.Go(func() { outcomes[i] = t.draft(ctx, l, name) })
	}
	requests.Wait()

	var again [][2]string
	var worst *Failure
	for i, outcome := range outcomes {
		switch failure, failed := errors.AsType[*Failure](outcome); {
		case ctx.Err() != nil || outcome != nil && !failed:
			return 0, errors.Join(ctx.Err(), outcome)
		case !failed:
			l.Drafted++
		case failure.OfMessage:
			l.Skipped++
		default:
			if again = append(again, names[i]); worst == nil || !failure.Temporary || worst.Temporary && failure.Wait > worst.Wait {
				worst = failure
			}
		}
	}
	l.Left = slices.Concat(again, l.Left[len(names):])
	if worst == nil {
		l.Running, l.Failures, l.Error = len(l.Left) > 0, 0, ""
		return 0, nil
	}
	pause = max(worst.Wait, time.Second<<l.Failures)
	l.Failures++
	l.Running, l.Error = worst.Temporary && l.Failures < maxFailures && pause <= maxWait, worst.Text
	return pause, nil
}

var errTaken = &Failure{Text: "The message no longer needs a draft.", OfMessage: true}

// draft never replaces what a person has written meanwhile.
func (t *Translator) draft(ctx context.Context, l *leg, name [2]string) error {
	entry, err := t.catalog.Entry(ctx, l.Locale, name[0], name[1])
	if errors.Is(err, i18n.ErrUnknownKey) || errors.Is(err, i18n.ErrUnknownLocale) || err == nil && !slices.Contains(entry.Statuses, i18n.Missing) {
		return errTaken
	} else if err != nil {
		return err
	}
	switch existing, err := t.drafts.Get(ctx, l.Locale, entry.Context, entry.Key); {
	case err != nil || existing.Machine: // an earlier attempt at this job made it
		return err
	case existing.Version != 0:
		return errTaken
	}
	text, _, err := t.Suggest(ctx, entry)
	if err != nil {
		return err
	}
	d := drafts.For(entry, text, l.Author)
	d.Machine = true
	if err = t.drafts.Put(ctx, d, new(int64(0))); errors.Is(err, drafts.ErrStale) {
		return errTaken
	}
	return err
}
