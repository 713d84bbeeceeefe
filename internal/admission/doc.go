// Package admission is the limiter's policy: which request starts, which waits and which is refused.
//
// A [Policy] has no goroutine, lock or clock of its own. Its host tells it what happened and when,
// and it answers through callbacks. Package render hosts it on the real clock, and package sim
// runs the same code through hours of made-up traffic in seconds.
//
// A request passes three stages, and each file holds one rule.
//
// The queue (queue.go) is bounded by time. A request is refused on arrival if its predicted wait
// is too long, the lowest [Class] first. Such a refusal is what "overload" means everywhere else.
//
// The limit (limit.go) is how many slots are handed out. Without overload it is the configured
// ceiling. Under overload it is a little more than throughput times the uncongested page time,
// which by Little's law is what keeps the bottleneck busy, whatever that bottleneck is.
//
// The gates (gate.go) make up for Go's scheduler, which polls the network only when it has nothing
// else to run. On a busy core the backlog would wait in the kernel, where nothing can refuse it.
// So after a millisecond of work no page starts until the network has been polled, and only one
// view per core renders at a time. Two kinds of work get past those gates: loaders that wait and
// then compute, whose starts are paced (pace.go), and goroutines that are not pages at all, for
// which the gates are lifted (bypass.go).
//
// Passes (pass.go) rank a client by the work it has done. A pass is worth its proof of work divided
// by the price of a page, and the price doubles while pass holders are being refused.
package admission
