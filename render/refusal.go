package render

import (
	"time"

	"github.com/weir/weir/internal/admission"
)

// Cause is why a request was refused.
type Cause string

// The causes of a [Refusal].
const (
	QueueFull   Cause = "queue_full"    // every place in the queue was taken
	WaitTooLong Cause = "wait_too_long" // the predicted wait was past its bound
	Displaced   Cause = "displaced"     // a request of higher priority took its place
	TimedOut    Cause = "timed_out"     // it waited for MaxWait
	ClientLeft  Cause = "client_left"   // the client hung up, or the context ended, while it waited
	Overloaded  Cause = "overloaded"    // the Pressure said so
	FleetFull   Cause = "fleet_full"    // the Leaser had no lease
	Closed      Cause = "closed"        // the limiter was closed
)

var causes = map[admission.Cause]Cause{
	admission.QueueFull: QueueFull, admission.WaitTooLong: WaitTooLong, admission.Displaced: Displaced,
	admission.TimedOut: TimedOut, admission.ClientLeft: ClientLeft, admission.Overloaded: Overloaded,
	admission.FleetFull: FleetFull, admission.Closed: Closed,
}

// Refusal is the error for work that a limiter did not run. It is shared: do not change it.
type Refusal struct {
	Cause    Cause
	Priority Priority

	// If a pass would have helped, the busy page asks for one of this effort.
	passes *passes
	effort admission.Effort
}

func (r *Refusal) Error() string { return "render: refused: " + string(r.Cause) }

const efforts = admission.MaxEffort - admission.MinEffort + 1

// refusals holds every Refusal that a limiter can give, so that a flood allocates none.
type refusals [admission.Causes][admission.Classes][efforts]Refusal

func (all *refusals) fill(passes *passes) {
	for cause, name := range causes {
		for class := range admission.Class(admission.Classes) {
			for i := range efforts {
				r := &all[cause][class][i]
				r.Cause, r.Priority = name, priorityOf(class)
				if cause.Outranked() && class != admission.Pass {
					r.passes, r.effort = passes, admission.MinEffort+i
				}
			}
		}
	}
}

// refusal needs the lock.
func (l *Limiter) refusal(now time.Duration, class admission.Class, cause admission.Cause) *Refusal {
	return &l.refusals[cause][class][l.policy.Effort(now)-admission.MinEffort]
}
