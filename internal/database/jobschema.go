package database

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5"
)

// All River clients on one schema elect one leader, whose settings alone drive periodic jobs and
// clean-up. So on PostgreSQL, where the application may run a River too, Weir's has a schema of its own.

// Jobs returns the name of the table of Weir's jobs, for use in a statement.
func (db *DB) Jobs() string { return db.riverTable("river_job") }

func (db *DB) riverTable(name string) string {
	return strings.TrimPrefix(db.JobSchema+"."+name, ".")
}

// plainSchema matches the names that can start a schema for River, which allows 45 characters.
var plainSchema = regexp.MustCompile(`^[a-z_][a-z0-9_]{0,33}$`)

// jobSchemaFor keeps apart the jobs of sites that share a database by their search paths.
func jobSchemaFor(current string) string {
	switch {
	case current == "public":
		return "weir_jobs"
	case plainSchema.MatchString(current):
		return current + "_weir_jobs"
	}
	return fmt.Sprintf("weir_jobs_%x", Digest(current)[:12])
}

// preparePostgres chooses where the jobs are, and completes the dialect for that.
func (db *DB) preparePostgres(ctx context.Context) error {
	err := db.chooseJobSchema(ctx)
	ids := db.Jobs() + "_id_seq"
	db.Dialect.LastJobID = `SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM ` + ids
	db.Dialect.SkipJobIDs = `SELECT setval('` + ids + `', greatest(nextval('` + ids + `'), $1))`
	return err
}

// chooseJobSchema sets JobSchema, unless that schema is absent and the role may not create it. The jobs
// then stay beside Weir's other tables, as long as no other River uses those.
func (db *DB) chooseJobSchema(ctx context.Context) error {
	var current sql.NullString
	var role string
	if err := db.Reader.QueryRowContext(ctx, `SELECT current_schema()::text, current_user::text`).Scan(&current, &role); err != nil {
		return err
	}
	schema := jobSchemaFor(current.String)
	var exists, allowed bool
	err := db.Reader.QueryRowContext(ctx, `SELECT to_regnamespace($1) IS NOT NULL, has_database_privilege(current_database(), 'CREATE')`, schema).Scan(&exists, &allowed)
	switch {
	case err != nil:
		return err
	case !exists && !allowed:
		remedy := "CREATE SCHEMA " + schema + " AUTHORIZATION " + pgx.Identifier{role}.Sanitize()
		shared, err := db.hasAnotherRiver(ctx)
		if shared {
			return fmt.Errorf("another River uses this database, and each would delete the other's jobs; "+
				"this role may not create a schema for Weir's, so have an administrator run: %s", remedy)
		}
		db.log.Warn("before this database gets another River, Weir's jobs need a schema, which the role may not create", "remedy", remedy)
		return err
	case !exists:
		_, err = db.Writer.ExecContext(ctx, `CREATE SCHEMA `+schema)
	}
	db.JobSchema = schema
	return err
}

// isWeirsJob knows Weir's jobs by their arguments: one field, "args", that holds JSON as a string.
const isWeirsJob = `jsonb_typeof(args -> 'args') = 'string' AND args = jsonb_build_object('args', args -> 'args')
	AND args ->> 'args' ~ '^(\{.*\}|\[.*\]|".*"|-?[0-9][0-9.e+-]*|true|false|null)$'`

// hasAnotherRiver reports whether River's usual tables were there before Weir's, or hold another program's jobs.
func (db *DB) hasAnotherRiver(ctx context.Context) (found bool, err error) {
	var weirWasHere bool
	err = db.Reader.QueryRowContext(ctx, `SELECT to_regclass('river_job') IS NOT NULL, to_regclass('weir_head') IS NOT NULL`).Scan(&found, &weirWasHere)
	if found && weirWasHere {
		err = db.Reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM river_job WHERE (`+isWeirsJob+`) IS NOT TRUE)`).Scan(&found)
	}
	return found && err == nil, err
}

// moveSharedJobs takes Weir's jobs out of the application's River tables. It runs at every start, because
// during a rolling upgrade the older servers go on storing jobs there.
func (db *DB) moveSharedJobs(ctx context.Context, tx *sql.Tx) error {
	if db.JobSchema == "" {
		return Exec(ctx, tx, `UPDATE weir_head SET shared_jobs = 1`)
	}
	var wanted bool
	err := tx.QueryRowContext(ctx, `SELECT shared_jobs = 1 AND to_regclass('river_job') IS NOT NULL FROM weir_head`).Scan(&wanted)
	if err != nil || !wanted {
		return err
	}
	if err := Exec(ctx, tx, fmt.Sprintf(db.Dialect.Exclusive, db.Jobs())); err != nil {
		return err
	}
	var shared, taken int64
	if err := tx.QueryRowContext(ctx, `SELECT last_value FROM river_job_id_seq`).Scan(&shared); err != nil {
		return err
	}
	if err := tx.QueryRowContext(ctx, db.Dialect.LastJobID).Scan(&taken); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, db.Dialect.SkipJobIDs, shared); err != nil {
		return err
	}
	// A job keeps its ID unless the new table has given that out.
	const columns = `kind, queue, args, attempt, attempted_at, max_attempts, errors, created_at, scheduled_at, finalized_at`
	_, err = tx.ExecContext(ctx, `WITH moved AS (
			DELETE FROM river_job WHERE `+isWeirsJob+` RETURNING *)
		INSERT INTO `+db.Jobs()+` (id, state, `+columns+`)
		SELECT CASE WHEN id > $1 THEN id ELSE nextval('`+db.Jobs()+`_id_seq') END, state::text::`+db.Jobs()+`_state, `+columns+`
		FROM moved ORDER BY id`, taken)
	return err
}
