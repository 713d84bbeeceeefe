// Package i18n serves translations: catalog files, with live edits laid over them.
//
// [New] reads a folder into a [Catalog], [Catalog.Table] gives one locale's [Table], and [Table.T]
// a message. In a Fiber app, [Catalog.Middleware] chooses the table and [From] returns it.
//
// A table is immutable. Resolve it once per request, and the page shows one revision whatever is
// edited meanwhile. A warm table costs no call to Redis or to a database, and when either fails
// the last good table keeps serving.
//
// Edits come from your own [Source], reread after [Catalog.Invalidate], or from a [Store], which
// keeps those made with the catalog's [Editor]. With Redis, an edit or an invalidation on one server
// reaches the others at once.
//
// # How tables are made
//
// A table has two inputs, which change independently.
//
// The files are one immutable value, [Files]. A reload reads a new value, which may fail and changes
// nothing, and then makes it current with [Catalog.Use], which cannot fail. Package app puts its own
// checks between those two steps; see [Host].
//
// The edits are kept by locale. A locale's edits are loaded whole, through package cache, when it is
// first used and again before their lifetime ends. In between, the catalog follows the event log,
// which brings each new edit. Every edit and every load carries a revision, and the higher one wins,
// so a slow load never brings back older text.
//
// [Tables] lays the edits over one value of the files. A locale's own files and edits form a layer,
// and its table lists the layers of its fallback chain. An edit therefore copies a small part of one
// layer, however many messages and locales there are. An edit that uses an argument or tag which
// the files no longer have is left out of its layer, so that the file's text shows.
//
// # What the editor remembers
//
// An edit carries the hash of the source that it was made for. For the translations in the files, the
// catalog records the same in the background whenever it gets new files, if its store can keep it;
// internal/provenance describes how. A translation is outdated while its source is another.
package i18n
