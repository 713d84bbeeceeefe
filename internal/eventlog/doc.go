// Package eventlog keeps the servers of a site in step. Edits, invalidations and purges are events
// in one ordered log, and each server hands them to its followers, the translations and the page
// cache, in that order.
//
// # How an event travels
//
// [Log.Append] commits events to the [Store], which numbers them by revision. It hands them to this
// server's followers before it returns, and then announces them on Redis. An announcement carries
// the events, so another server needs no query to apply them.
//
// Announcements make the log fast, and polling makes it right. A server applies an announcement only
// if it continues from the server's own position. Otherwise it reads the store, as it also does every
// four seconds and whenever its subscription was broken. If the store is away too, the announcement
// is kept until those before it have come.
//
// # Lost events
//
// Three things can keep a server from learning what happened: the store has pruned old invalidations
// and purges, the database was restored from a backup, or there is no store and Redis dropped an
// announcement. The followers then get an invalidation and a purge of everything, which cover
// whatever was lost.
//
// # The list of servers
//
// [Log.Servers] asks over Redis for every server's position and last reload error. The same exchange
// stops a server from joining others that use a different database.
package eventlog
