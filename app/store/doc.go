// Package store keeps what Weir must not lose: edits and their history, the job queue, and
// tokens and keys. A site opens its own store. Any other program opens one for jobs.Config.Store
// or i18n.Config.Store.
//
// The default is a SQLite file, which processes on one machine may share. PostgreSQL serves many
// machines. Both run the same statements, and on both a write that returned nil is on disk.
// No error or log line holds a password.
package store
