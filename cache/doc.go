// Package cache keeps the results of slow loads in memory and, optionally, in Redis.
//
// A [Cache] loads a key once however many callers ask for it, refreshes entries that are in use
// before they expire, and serves the last good value while the source fails. A load tells a
// deleted key from a failure with [ErrNotFound]. An invalidation reaches every server, and a
// load that began before it is stored in no tier.
//
// [Connect] returns a [Redis] that is safe to have on a request's path: its calls time out
// quickly, and fail at once for as long as the server is away.
package cache
