// Package database opens and migrates Weir's SQL database, and hides from the packages that share it
// the little in which SQLite and PostgreSQL differ. Statements use $1 placeholders on both.
package database
