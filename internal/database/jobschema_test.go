package database

import (
	"database/sql"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/weir/weir/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunWithoutLeaks(m) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func openURL(t *testing.T, url string) *DB {
	db := must(Open(t.Context(), url, "", slog.New(slog.DiscardHandler)))
	t.Cleanup(func() { _ = db.Close() })
	return db
}

// withRiver returns a pool of a database that has River's tables in the usual place.
func withRiver(t *testing.T, url string) *sql.DB {
	db := new(DB)
	if err := db.openPostgres(t.Context(), url); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	must(must(rivermigrate.New(db.River, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})).Migrate(t.Context(), rivermigrate.DirectionUp, nil))
	return db.App
}

func insertJob(pool *sql.DB, table, kind, args string) {
	must(pool.Exec(`INSERT INTO `+table+` (kind, args, max_attempts) VALUES ($1, $2, 3)`, kind, args))
}

func wantJobs(t *testing.T, pool *sql.DB, table, want string) {
	t.Helper()
	got := must(Column[string](t.Context(), pool, `SELECT id || ':' || kind || ':' || state FROM `+table+` ORDER BY id`))
	if strings.Join(got, " ") != want {
		t.Errorf("%s holds %v, want %s", table, got, want)
	}
}

func TestOnlyWeirsJobsLeaveTheSharedTables(t *testing.T) {
	url := testenv.Postgres(t)
	app := withRiver(t, url)
	first := must(goose.NewProvider(goose.DialectPostgres, app, must(fs.Sub(migrations, "migrations")), goose.WithTableName("weir_migrations")))
	must(first.UpTo(t.Context(), 1))
	must(app.Exec(`INSERT INTO weir_head VALUES (1, 'epoch', 0)`))
	insertJob(app, "river_job", "waiting", `{"args": "{\"to\":\"a\"}"}`)
	insertJob(app, "river_job", "dead", `{"args": "7"}`)
	insertJob(app, "river_job", "theirs", `{"args": "--verbose"}`)
	insertJob(app, "river_job", "theirs", `{"args": "7", "more": 1}`)
	must(app.Exec(`UPDATE river_job SET state = 'discarded', finalized_at = now() WHERE kind = 'dead'`))

	db := openURL(t, url)
	insertJob(app, db.Jobs(), "new", `{}`)
	insertJob(app, "river_job", "late", `{"args": "null"}`) // by a server of the first release
	openURL(t, url)
	wantJobs(t, app, db.Jobs(), "1:waiting:available 2:dead:discarded 5:new:available 7:late:available")
	wantJobs(t, app, "river_job", "3:theirs:available 4:theirs:available")
}

func TestANewSiteLeavesAnotherRiverAlone(t *testing.T) {
	url := testenv.Postgres(t)
	app := withRiver(t, url)
	insertJob(app, "river_job", "theirs", `{"args": "7"}`)
	must(app.Exec(`INSERT INTO river_migration (line, version) VALUES ('main', 999)`))
	wantJobs(t, app, openURL(t, url).Jobs(), "")
	wantJobs(t, app, "river_job", "1:theirs:available")
}

// withLimitedRole returns the URL of a role that has one schema and may create no other, and an administrator's pool.
func withLimitedRole(t *testing.T) (url, role string, admin *sql.DB) {
	url = testenv.Postgres(t)
	admin = openURL(t, url).App
	role = "shop_" + strings.ToLower(url[strings.Index(url, "test_")+5:][:8])
	must(admin.Exec(fmt.Sprintf(`CREATE ROLE %[1]s LOGIN; CREATE SCHEMA AUTHORIZATION %[1]s`, role)))
	return strings.Replace(url, "weir@", role+"@", 1) + "&search_path=" + role, role, admin
}

func TestARoleThatCannotCreateSchemasJoinsNoOtherRiver(t *testing.T) {
	for name, prepare := range map[string]func(t *testing.T, url string){
		"that was there first": func(t *testing.T, url string) { withRiver(t, url) },
		"that came later":      func(t *testing.T, url string) { insertJob(openURL(t, url).App, "river_job", "theirs", `{}`) },
	} {
		t.Run(name, func(t *testing.T) {
			url, role, admin := withLimitedRole(t)
			prepare(t, url)
			remedy := fmt.Sprintf(`CREATE SCHEMA %[1]s_weir_jobs AUTHORIZATION "%[1]s"`, role)
			db, err := Open(t.Context(), url, "", slog.New(slog.DiscardHandler))
			if err == nil {
				_ = db.Close()
			}
			if err == nil || !strings.Contains(err.Error(), remedy) {
				t.Fatalf("got %v", err)
			}
			must(admin.Exec(remedy))
			db = openURL(t, url)
			wantJobs(t, db.App, db.Jobs(), "")
		})
	}
}

func TestARoleThatCannotCreateSchemasStillHasJobs(t *testing.T) {
	url, role, admin := withLimitedRole(t)
	db := openURL(t, url)
	insertJob(db.App, db.Jobs(), "early", `{"args": "7"}`)
	wantJobs(t, db.App, openURL(t, url).Jobs(), "1:early:available")

	must(admin.Exec(fmt.Sprintf(`CREATE SCHEMA %[1]s_weir_jobs AUTHORIZATION %[1]s`, role)))
	db = openURL(t, url)
	wantJobs(t, db.App, role+"_weir_jobs.river_job", "1:early:available")
	wantJobs(t, db.App, "river_job", "")
}
