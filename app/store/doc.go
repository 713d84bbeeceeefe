// Package store keeps what Weir must not lose: edits and their history, admin tokens and
// sessions, and the tables of the job queue.
//
// The default is a SQLite file, which processes on one machine may share. PostgreSQL serves many
// machines. Both run the same statements, and on both a write that returned nil is on disk.
// Secrets are stored as hashes, and no error or log line holds a password.
package store
