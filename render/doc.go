// Package render limits how many pages a server works on at once, so that a flood gets quick
// refusals and the pages that are admitted stay fast.
//
// A [Limiter] works as Fiber middleware ([Limiter.Middleware]), around any function
// ([Limiter.Do]), or around a loader and a view ([Limiter.Serve]). [Lanes] gives each kind of work
// its own limiter. None of them needs tuning.
//
// # What happens to a request
//
// If a slot is free, the request starts at once, and nothing below costs it anything. Otherwise it
// gets a [Priority] and joins a queue that is bounded by time: if its predicted wait is too long it
// is refused on arrival, the lowest priority first.
//
// While requests are being refused, the limiter hands out only as many slots as raise throughput.
// It measures that, so it also finds a bottleneck that it cannot see, such as a database's pool.
//
// A semaphore alone does not protect a CPU-bound Go server. The scheduler polls the network only
// when it has nothing else to run, so the backlog waits unseen in the kernel while the slots look
// free. A limiter therefore starts no page after a millisecond of work until the network has been
// polled, and renders only one view per core at a time.
//
// # Passes
//
// No header tells a flood of automated browsers from real first visits. So the [BusyPage] that
// answers a refusal carries a puzzle. Its script finds a proof of work, stores it in a cookie as a
// pass, and retries at once. A pass ranks above all that headers can claim, for a number of pages
// that depends on the work in it, and at no more than a person's pace.
//
// # Where the code is
//
// Every decision is made by a policy (internal/admission) that has no clock or goroutine, and that
// a simulator can run. This package is its host: admit.go and serve.go carry a request through it
// under one lock, host.go gives it a timer and a goroutine that waits for the network to be polled,
// and busy.go answers refusals. solve.js makes a pass, and pass.go checks it.
package render
