// Package message parses and renders translated messages.
//
// Every supported syntax, from ICU MessageFormat to gettext, is read into the same immutable [Message]. A message
// keeps the plural rules of its own language and format, so it stays right when another locale falls back to it, and
// [Message.ICU] prints it as ICU without loss.
//
// [Parse] reads a message, [Message.Format] renders it, and [ValidateEdit] checks a translation against its source.
// [Parser.Keep] reads the many messages of a catalog into memory that they share.
//
// Results are plain text: tags stay as they were written and nothing is escaped. A renderer of HTML walks
// [Message.Nodes] instead.
package message
