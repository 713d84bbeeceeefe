// Package i18n serves translations: catalog files, with live edits laid over them.
//
// A [Catalog] gives out one immutable [Table] per locale. Resolve it once per request, and the
// page shows one revision whatever is edited meanwhile. A warm table costs no call to Redis or
// to a database, and when either fails the last good table keeps serving.
//
// Edits come from a [Store], which also makes the catalog editable, or from your own [Source].
// With Redis, an edit or an invalidation on one server reaches the others at once.
package i18n
