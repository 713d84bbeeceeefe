// Package render limits how many pages a server works on at once, so that a flood gets quick
// refusals and the pages that are admitted stay fast.
//
// A [Limiter] works as Fiber middleware ([Limiter.Middleware]), around any function
// ([Limiter.Do]), or around a loader and a view ([Limiter.Serve]). [Lanes] gives each kind of work
// its own limiter.
//
// A semaphore alone does not protect a CPU-bound Go server. The scheduler polls the network only
// when it has nothing else to run, so the backlog waits unseen in the kernel while the slots look
// free. A Limiter adds three things:
//
//   - The poll gate. After a millisecond of work, no page starts until the network has been polled,
//     so every request that has arrived is queued or refused first.
//   - The CPU gate. Slots cover loading and rendering; only one view per core renders at a time.
//     While pages wait for a core, fewer slots are handed out.
//   - A queue bounded by time. A request whose predicted wait is too long is refused on arrival,
//     the lowest [Priority] first.
package render
