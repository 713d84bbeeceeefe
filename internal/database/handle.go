package database

// A Handle is embedded in a public type to carry a DB that only [Of] can take out.
type Handle struct{ db *DB }

// Handle returns the handle of db.
func (db *DB) Handle() Handle { return Handle{db} }

func (h Handle) database() *DB { return h.db }

// Of returns the DB of a value that embeds a [Handle], such as a *store.Store.
func Of(holder interface{ database() *DB }) *DB { return holder.database() }
