package render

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

// Refusal is the error for work that a limiter did not run. It is shared: do not change it.
type Refusal struct {
	Cause    Cause
	Priority Priority
}

func (r *Refusal) Error() string { return "render: refused: " + string(r.Cause) }

// refusals holds every possible Refusal, so that a flood allocates none.
var refusals = func() map[Cause][]Refusal {
	all := make(map[Cause][]Refusal)
	for _, cause := range []Cause{QueueFull, WaitTooLong, Displaced, TimedOut, ClientLeft, Overloaded, FleetFull, Closed} {
		for p := Low; p <= High; p++ {
			all[cause] = append(all[cause], Refusal{cause, p})
		}
	}
	return all
}()
