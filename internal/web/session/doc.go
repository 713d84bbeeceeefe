// Package session keeps a visitor's data in an encrypted, authenticated cookie, so that reading it
// takes no round trip.
//
// A [State] is what one cookie holds. A [Keeper] seals and opens states with AES-256-GCM. What a cookie
// cannot say of itself, the Keeper reads from the database every few seconds and holds in memory:
//
//   - The keys. The first byte of a cookie names the generation of its key. After a rotation the new key
//     is used only once every server has had time to read it, and the old one opens cookies for one more lifetime.
//   - The sessions that have been ended, so that a copy of their cookie is worthless too.
//
// While the database is away, sessions work on with what was read last.
package session
