package jobs

import (
	"context"
	"encoding/json"
	"time"

	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"
)

// abandonedAfter is when River's own rescuer steps in. It runs on one elected server, and makes a
// dead letter of any job that this server does not define, even a healthy one of a newer release.
// So it is only the last resort, and each server rescues the jobs that it does define.
const abandonedAfter = 7 * 24 * time.Hour

// rescue requeues the jobs that are still claimed after their time limit: their server has died.
func (r *Runner) rescue(ctx context.Context) error {
	const batch = 500
	exec, now := r.db.River.GetExecutor(), time.Now()
	for find := (riverdriver.JobGetStuckParams{Schema: r.db.JobSchema, Max: batch, StuckHorizon: now.Add(-grace)}); ; {
		claimed, err := exec.JobGetStuck(ctx, &find)
		if err != nil {
			return err
		}
		// The horizon keeps this from touching a job that another server has rescued and started since.
		lost := riverdriver.JobRescueManyParams{Schema: r.db.JobSchema, StuckHorizon: find.StuckHorizon}
		for _, job := range claimed {
			if w := r.workers[job.Kind]; w != nil && now.Sub(*job.AttemptedAt) > w.Options.Timeout+grace {
				r.log.Warn("job was lost with its server, or overran its time limit", "job", job.Kind, "id", job.ID, "attempt", job.Attempt)
				addLost(&lost, job, now)
			}
			find.AfterID = job.ID
		}
		if len(lost.ID) > 0 {
			_, err = exec.JobRescueMany(ctx, &lost)
		}
		if err != nil || len(claimed) < batch {
			return err
		}
	}
}

// addLost uses up the job's attempt. The next needs no backoff: the job has waited long enough.
func addLost(lost *riverdriver.JobRescueManyParams, job *rivertype.JobRow, now time.Time) {
	state, finalized := rivertype.JobStateAvailable, (*time.Time)(nil)
	if job.Attempt >= job.MaxAttempts {
		state, finalized = rivertype.JobStateDiscarded, &now
	}
	cause, _ := json.Marshal(rivertype.AttemptError{At: now, Attempt: job.Attempt, Error: "its server died, or it overran its time limit"})
	lost.ID, lost.Error = append(lost.ID, job.ID), append(lost.Error, cause)
	lost.State, lost.FinalizedAt = append(lost.State, string(state)), append(lost.FinalizedAt, finalized)
	lost.ScheduledAt = append(lost.ScheduledAt, job.ScheduledAt) // it keeps its place at the front
}
