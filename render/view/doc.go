// Package view renders html/template files with translations, quickly.
//
// [Load] parses a folder of views and has html/template work out their
// escaping. On a view's first render for a translation table, everything that
// depends only on the table is folded into static bytes, and the rest is
// compiled to closures. The result is what html/template would have written;
// html/template itself runs the few views that the compiler does not take.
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
//	t tc rich tag locale dir                          from Scope.Table
//	number percent currency date time list relative   in the table's locale
//	url asset                                         from Config.Site
//	canonical alternates languages                    from Scope.Links
//	field fieldError                                  from Scope.Form
//	requestID                                         from Scope.RequestID
//	dict                                              a map, for a partial
//
// # Security model
//
// Views are trusted. Messages and data are not: they are text, escaped for the
// place where they land. A message can add markup only through rich, and then
// only the elements that the view supplies and a few bare inline ones. A view
// in which a message would choose a script to load is refused by Load.
package view
