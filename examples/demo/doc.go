// Package demo is the Go side of the demo site, whose files are [views.Demo].
//
// Its catalogue page, at /{locale}/catalogue, is the reference page of the
// benchmarks: 214 lookups a render (190 constant messages, 12 plurals and 12
// interpolations), with 12 cards from a loader.
package demo
