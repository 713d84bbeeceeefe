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
// keeps those made with [Catalog.Save]. With Redis, an edit or an invalidation on one server
// reaches the others at once.
package i18n
