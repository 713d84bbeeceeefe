// Package value treats Go values as text/template does, only faster.
//
// Common cases are handled here, with look-ups cached by type. Rare ones are
// handed to a one-line template, so that text/template itself decides them.
package value
