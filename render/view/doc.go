// Package view renders html/template files with translations, quickly.
//
// [Load] parses a folder of views and has html/template work out their
// escaping. The escaped trees are then compiled to closures, which write what
// html/template would have written; html/template itself runs the few views
// that the compiler does not take.
//
// # Without the framework
//
// Make an [i18n.Catalog] and [Load] the views once. For each request, call
// [View.Render] with an [Output] and a [Scope] that holds the locale's table.
// [Set.Check] finds the keys and arguments that views and messages disagree on.
//
// Besides those of html/template, views have these functions, which
// docs/views.md in the repository describes:
//
//	t tc rich tag messages locale dir                 from Scope.Table
//	number percent currency unit                      in the table's locale
//	date time list relative                           likewise
//	url asset                                         from Config.Site
//	path canonical alternates languages               from Scope.Links
//	field fieldError checked selected                 from Scope.Form
//	shared flashes nonce requestID                    from the Scope's fields of those names
//	dict                                              a map, for a partial
//
// # Programs
//
// A view has one general program, which looks up messages and addresses as it
// runs and so serves every locale. A view and locale that are in demand also get a
// specialized program, in which all that does not depend on the data is folded
// into static text. [Config.MaxCompiled] bounds those (budget.go); whatever has
// none runs the general program (variants.go).
//
// A specialized program lists what it has folded (dependencies.go). When it
// meets a new table, or a new Set inherits it through [Config.Previous], it
// asks the same questions again, and is replaced only if an answer differs.
// A view whose layout has changed keeps no program, but its own defines need not
// be escaped again (reuse.go).
//
// # Spliced gzip
//
// A program's static text is compressed once, into strings of DEFLATE bits.
// A render notes where it wrote which piece of that text. [Output.AppendGzip]
// then copies the prepared bits, and searches only the dynamic text between them
// for matches. Package internal/splice has the details.
//
// # Unsafe code
//
// The engine uses package unsafe to read fields, to avoid copies and to compress
// without bounds checks, all of it in two files named unsafe.go. The build tag
// weir_nounsafe swaps them for files without it. Pages come out the same, more slowly.
//
// # Security model
//
// Views are trusted. Messages and data are not: they are text, escaped for the
// place where they land. A message can add markup only through rich, and then
// only the elements that the view supplies and a few bare inline ones. A view
// in which a message would choose a script to load is refused by Load.
package view
