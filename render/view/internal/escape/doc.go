// Package escape writes values as html/template's escapers do, without allocating.
//
// It holds no table of its own: a [Chain] learns what to do with each byte by
// asking the real escapers, and hands them whatever is not a matter of single
// bytes, such as markup inside an attribute or a URL with an unknown scheme.
package escape
