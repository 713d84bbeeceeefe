// Package view renders html/template files with translations, quickly.
//
// [Load] parses a folder of views and has html/template work out their
// escaping. On a view's first render for a translation table, everything that
// depends only on the table is folded into static bytes, and the rest is
// compiled to closures. The result is what html/template would have written;
// html/template itself runs the few views that the compiler does not take.
//
// # Security model
//
// Views are trusted. Messages and data are not: they are text, escaped for the
// place where they land. A message can add markup only through rich, and then
// only the elements that the view supplies and a few bare inline ones. A view
// in which a message would choose a script to load is refused by Load.
package view
