package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestImportReachesARunningServer(t *testing.T) {
	t.Setenv("WEIR_REDIS", testenv.Redis(t).URL)
	dir := smallSite(t)
	s := start(t, "serve", dir)
	s.shows(t, "/de/", "Hallo")
	weir(t, `{"hello": "Moin"}`, "import", "-", "--locale", "de", "-C", dir).want(t, 0, "1 change saved")
	s.shows(t, "/de/", "Moin")
}

func TestExportAndImport(t *testing.T) {
	t.Chdir(smallSite(t))
	for _, file := range []string{"de.json", "de.po", "de.xlf", "de.csv", "de.xlsx"} {
		weir(t, "", "export", "de", file).want(t, 0)
		weir(t, "", "import", file).want(t, 0, "de: 0 changes saved, 2 unchanged")
	}
	writeFiles(t, ".", map[string]string{"de.po": strings.Replace(readFile(t, "de.po"), "Hallo", "Moin", 1)})
	weir(t, "", "import", "de.po", "--dry-run").want(t, 0, "Moin", "1 change would be saved")
	weir(t, `{"hello": "Servus", "bye": "{oops"}`, "import", "-", "--locale", "de").want(t, exitFailed, "bye", "nothing was saved")
	weir(t, "", "export", "de").want(t, 0, "Hallo")

	weir(t, `{"hello": "Servus"}`, "import", "-", "--locale", "de").want(t, 0)
	weir(t, "", "import", "de.po").want(t, 0, "conflict", "Kept 1 newer live edit")
	weir(t, `{"hello": "Grüezi"}`, "import", "-", "--locale", "de", "--accept", "hello", "--author", "urs").want(t, 0)
	weir(t, "", "import", "de.po", "--overwrite").want(t, exitFailed, "Grüezi (by urs, ", "nothing was saved")
	weir(t, "", "import", "de.po", "--overwrite", "--json").want(t, 0, `"applied": true`)

	weir(t, "", "export", "xx", "locales/de.json").want(t, exitFailed, "unknown locale")
	weir(t, "", "export", "de", "locales/de.json").want(t, 0)
	if got := readFile(t, "locales/de.json"); !strings.Contains(got, "Moin") || !strings.Contains(got, "Tschüss") || strings.Contains(got, "@@export") {
		t.Errorf("de.json is %s", got)
	}
}

func TestTokensWorkOnARunningServer(t *testing.T) {
	t.Chdir(smallSite(t))
	s := start(t, "serve", ".")
	secret := strings.TrimSpace(weir(t, "", "token", "create", "agency", "--locales", "de").want(t, 0).out)
	edit := func(locale string) int {
		status, _ := request(t, http.MethodPut, "http://"+s.admin+"/api/messages", secret, `{"locale":"`+locale+`","key":"hello","message":"Moin"}`)
		return status
	}
	if own, other := edit("de"), edit("en"); own != http.StatusOK || other != http.StatusForbidden {
		t.Errorf("edits give %d and %d", own, other)
	}
	weir(t, "", "token", "create", "agency").want(t, exitFailed, "already")
	if list := weir(t, "", "token", "list").want(t, 0, "agency", "editor").out; strings.Contains(list, secret) {
		t.Error("the list shows the secret")
	}
	weir(t, "", "token", "revoke", "agency").want(t, 0)
	weir(t, "", "token", "revoke", "agency").want(t, exitFailed, "no token")
	if status := edit("de"); status != http.StatusUnauthorized {
		t.Errorf("a revoked token gives %d", status)
	}
}

func TestRestoreReachesARunningServer(t *testing.T) {
	t.Parallel()
	from, to, file := smallSite(t), smallSite(t), filepath.Join(t.TempDir(), "site.backup")
	weir(t, "", "backup", file, "-C", from).want(t, exitFailed, "no database")
	weir(t, `{"hello": "Moin"}`, "import", "-", "--locale", "de", "-C", from).want(t, 0)
	weir(t, "", "backup", file, "-C", from).want(t, 0)

	weir(t, `{"hello": "Servus"}`, "import", "-", "--locale", "de", "-C", to).want(t, 0)
	s := start(t, "serve", to)
	s.shows(t, "/de/", "Servus")
	weir(t, "", "restore", file, "-C", to).want(t, exitFailed, "--replace")
	weir(t, "not a backup", "restore", "-", "--replace", "-C", to).want(t, exitFailed)
	weir(t, "", "restore", file, "--replace", "-C", to).want(t, 0, "Restored")
	s.shows(t, "/de/", "Moin")
}

// A site on PostgreSQL has a data folder too, for its admin token.
func TestAFolderWithoutADatabaseIsNotBackedUp(t *testing.T) {
	t.Parallel()
	dir := smallSite(t)
	writeFiles(t, dir, map[string]string{".weir/admin-token": "secret", "site.backup": "last night's"})
	file := filepath.Join(dir, "site.backup")
	weir(t, "", "backup", file, "-C", dir).want(t, exitFailed, "no database")
	if got := readFile(t, file); got != "last night's" {
		t.Errorf("the earlier backup is now %q", got)
	}
}

func TestBackupMovesASiteToPostgreSQL(t *testing.T) {
	t.Parallel()
	url := testenv.Postgres(t)
	dir := smallSite(t)
	weir(t, `{"hello": "Moin"}`, "import", "-", "--locale", "de", "-C", dir).want(t, 0)
	backup := weir(t, "", "backup", "-", "-C", dir).want(t, 0).out
	weir(t, "", "export", "de", "-C", dir, "--database", url).want(t, 0, "Hallo")
	weir(t, backup, "restore", "-", "-C", dir, "--database", url).want(t, 0)
	weir(t, "", "export", "de", "-C", dir, "--database", url).want(t, 0, "Moin")
}

func TestJobs(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("WEIR_DATA_DIR", "data")
	dead := leaveDeadLetters(t, "data", 2)
	retried, dropped := fmt.Sprint(dead[0].ID), fmt.Sprint(dead[1].ID)

	weir(t, "", "jobs").want(t, 0, "mail", `no\x1b[31m stamp`)
	weir(t, "", "jobs", "retry", retried).want(t, 0, "Queued job "+retried)
	weir(t, "", "jobs", "drop", "999", dropped).want(t, exitFailed, "job 999", "Dropped job "+dropped)
	weir(t, "", "jobs", "list", "--json").want(t, 0, `"dead_letters": []`, `"depth": 1`)
}

func leaveDeadLetters(t *testing.T, dir string, n int) (dead []jobs.DeadLetter) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := store.Open(t.Context(), store.Config{Dir: dir})
	must(err)
	defer db.Close()
	runner, err := jobs.New(jobs.Config{Store: db})
	must(err)
	mail, err := jobs.Define(runner, "mail", func(context.Context, jobs.Job[int]) error { return errors.New("no\x1b[31m stamp") }, jobs.Options{Attempts: 1})
	must(err)
	for i := range n {
		must(mail.Enqueue(t.Context(), i))
	}
	must(runner.Start(t.Context()))
	testenv.Eventually(t, "dead letters", func() bool {
		dead, _ = runner.DeadLetters(t.Context(), 0, n)
		return len(dead) == n
	})
	must(runner.Stop(t.Context()))
	return dead
}

func TestExportOutsideASiteDoesNotUseTheDemosCatalogs(t *testing.T) {
	t.Parallel()
	dir := smallSite(t)
	weir(t, "", "token", "create", "ci", "-C", dir).want(t, 0)
	weir(t, "", "export", "de", "--data-dir", filepath.Join(dir, ".weir")).want(t, exitFailed, "--site")
}

func TestExportReplacesOnlyTheLocalesOwnCatalog(t *testing.T) {
	other := smallSite(t)
	t.Chdir(writeFiles(t, smallSite(t), map[string]string{
		"data/index.json": "{}", "locales/pl/a.json": `{"hello": "Cześć"}`, "locales/pl/b.json": `{"bye": "Pa"}`,
	}))
	for _, c := range []struct{ file, args, want string }{
		{"locales/en.json", "de", "not the catalog of de"},
		{"data/index.json", "de", "not the catalog of de"},
		{"locales/de.json", "de --edited", "--edited"},
		{"locales/de.json", "de --as csv", "not a csv file"},
		{"locales/pl/a.json", "pl", "one of 2 catalogs"},
		{filepath.Join(other, "locales/de.json"), "de", "another site"},
	} {
		before := readFile(t, c.file)
		weir(t, "", append(append([]string{"export"}, strings.Fields(c.args)...), c.file)...).want(t, exitFailed, c.want)
		if readFile(t, c.file) != before {
			t.Errorf("export %s changed %s", c.args, c.file)
		}
	}
	weir(t, "", "export", "de", filepath.Join(other, "locales/de.json"), "-C", ".").want(t, 0)
}

func TestExportNamesTheCatalogThatWouldHideIt(t *testing.T) {
	t.Chdir(writeFiles(t, smallSite(t), map[string]string{"locales/fr.yaml": "hello: Salut"}))
	weir(t, "", "export", "fr", "locales/fr.json").want(t, 0, "Delete locales/fr.yaml,")
	if text := readFile(t, "locales/fr.json"); strings.Contains(text, "@@export") {
		t.Errorf("a new catalog has the record for imports: %s", text)
	}
}

func TestTheDemosTextReplacesNoCatalog(t *testing.T) {
	file := filepath.Join(smallSite(t), "locales/de.json")
	t.Chdir(t.TempDir())
	start(t, "serve").stop()
	weir(t, "", "export", "de").want(t, 0, "Tee")
	weir(t, "", "export", "de", file).want(t, exitFailed, "--site")
	if got := readFile(t, file); !strings.Contains(got, "Hallo") {
		t.Errorf("the catalog is now %.80s", got)
	}
}

func TestNoCommandWritesOverStoredData(t *testing.T) {
	t.Chdir(writeFiles(t, smallSite(t), map[string]string{"notes.txt": "mine", "empty": ""}))
	weir(t, `{"hello": "Moin"}`, "import", "-", "--locale", "de").want(t, 0)
	if err := os.Symlink(".weir/weir.db", "link"); err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{".weir/weir.db", ".weir/weir.db-wal", ".weir/weir.db.lock", ".weir/admin-token", "link"} {
		weir(t, "", "backup", file).want(t, exitFailed, "another name")
		weir(t, "", "export", "de", file, "--as", "json").want(t, exitFailed, "another name")
	}
	for _, file := range []string{"notes.txt", "locales/de.json"} {
		weir(t, "", "backup", file).want(t, exitFailed, "not a Weir backup")
	}
	for _, file := range []string{"empty", ".weir/site.backup", ".weir/site.backup"} {
		weir(t, "", "backup", file).want(t, 0, "edits: 1")
	}
}

func TestCommandsFindAGoProgramsDatabase(t *testing.T) {
	root := writeFiles(t, t.TempDir(), map[string]string{"main.go": "package main"})
	if err := os.CopyFS(filepath.Join(root, "site"), os.DirFS(smallSite(t))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	weir(t, "", "export", "de").want(t, 0, "Hallo", "no live edits")
	weir(t, "{}", "import", "-", "--locale", "de", "--dry-run").want(t, 0)
	weir(t, "", "backup", "-", "-C", "site").want(t, exitFailed, "no database")
	if exists(".weir") || exists("site/.weir") {
		t.Fatal("a command that reads created a data folder")
	}
	weir(t, `{"hello": "Moin"}`, "import", "-", "--locale", "de", "-C", "site").want(t, 0, "Creating a database in .weir.")
	weir(t, "", "export", "de", "site/locales/de.json").want(t, 0)
	if got := readFile(t, "site/locales/de.json"); !strings.Contains(got, "Moin") {
		t.Errorf("the catalog is now %.80s", got)
	}
	_ = os.Remove("main.go") // as on a server, which has only the binary
	weir(t, "", "token", "create", "ci", "-C", filepath.Join(root, "site")).want(t, 0)
	t.Chdir("site")
	weir(t, "", "backup", "-").want(t, 0, "edits: 1", "tokens: 1")

	writeFiles(t, root, map[string]string{"go.mod": "module shop"})
	weir(t, "", "token", "create", "other", "--data-dir", ".weir").want(t, 0)
	weir(t, "", "backup", "-").want(t, exitFailed, "two databases")
}

// The program ran first, in the project's root, with its site in a folder below.
func TestCommandsUseTheDatabaseThatAGoProgramMade(t *testing.T) {
	root := t.TempDir()
	if err := os.CopyFS(filepath.Join(root, "site"), os.DirFS(smallSite(t))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(root)
	site, err := app.New(app.Config{Files: os.DirFS("site")})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(site.Catalog().SaveAll(t.Context(), []i18n.Draft{{Locale: "de", Key: "hello", Text: "Moin"}}, 0), site.Close()); err != nil {
		t.Fatal(err)
	}
	weir(t, "", "token", "create", "ci", "-C", "site").want(t, 0)
	weir(t, "", "backup", "site.backup", "-C", "site").want(t, 0, "edits: 1", "tokens: 1")
	if exists("site/.weir") {
		t.Error("a second database was made")
	}
	weir(t, "", "export", "de", "site/locales/de.json").want(t, 0)
	if got := readFile(t, "site/locales/de.json"); !strings.Contains(got, "Moin") || !strings.Contains(got, "Tschüss") {
		t.Errorf("the catalog is now %.120s", got)
	}
}

func TestANewSiteDoesNotTakeTheDemosDatabase(t *testing.T) {
	t.Chdir(t.TempDir())
	start(t, "serve").stop()
	writeFiles(t, ".", map[string]string{"site/locales/en.json": "{}"})
	weir(t, "", "token", "create", "ci", "-C", "site").want(t, 0, filepath.Join("site", ".weir"))
}

func TestReadingCreatesNoTablesInPostgreSQL(t *testing.T) {
	t.Parallel()
	dir, url := smallSite(t), testenv.Postgres(t)
	weir(t, "", "export", "de", "-C", dir, "--database", url).want(t, 0, "Hallo")
	for range 2 {
		weir(t, "", "backup", "-", "-C", dir, "--database", url).want(t, exitFailed, "no database")
	}
}

func TestSessionsRotate(t *testing.T) {
	t.Chdir(smallSite(t))
	start(t, "serve").stop()
	for flag, want := range map[string]string{"--end-all=false": "stay signed in", "--end-all": "signed out"} {
		weir(t, "", "sessions", "rotate", flag).want(t, 0, want)
	}
	secrets, err := database.Of(storetest.Open(t, store.Config{Dir: ".weir"})).Secrets(t.Context(), "session")
	if err != nil || secrets[0].Generation != 3 || len(secrets) == 3 {
		t.Errorf("%d keys are left, %v", len(secrets), err)
	}
}
