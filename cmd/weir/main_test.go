package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/weir/weir/internal/devmode"
	"github.com/weir/weir/internal/testenv"
)

func TestMain(m *testing.M) {
	if os.Getenv(devmode.SocketVariable) != "" {
		runAsProgram()
		return
	}
	testenv.RunWithoutLeaks(m)
}

type result struct {
	code     int
	out, err string
}

// weir runs a command line to its end.
func weir(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var out, errs strings.Builder
	code := run(t.Context(), &console{strings.NewReader(stdin), &out, &errs}, args)
	return result{code, out.String(), errs.String()}
}

// want checks the exit code, and that the output holds each of the texts.
func (r result) want(t *testing.T, code int, texts ...string) result {
	t.Helper()
	if r.code != code {
		t.Fatalf("exit code %d, want %d\n%s%s", r.code, code, r.out, r.err)
	}
	for _, text := range texts {
		if !strings.Contains(r.out+r.err, text) {
			t.Errorf("the output lacks %q:\n%s%s", text, r.out, r.err)
		}
	}
	return r
}

func TestUsage(t *testing.T) {
	weir(t, "").want(t, 0, "Usage: weir", "version")
	weir(t, "", "version").want(t, 0, "weir ", "go1.")
	weir(t, "", "versin").want(t, exitUsage, `did you mean "version"`)
}

// writeFiles writes files, by their paths within dir, and returns dir.
func writeFiles(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryCommandHasHelp(t *testing.T) {
	for _, command := range kong.Must(newCommands()).Model.Leaves(true) {
		weir(t, "", append(strings.Fields(command.Path()), "--help")...).want(t, 0, "Usage: weir "+command.Path(), command.Help[:10])
	}
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{
		"t":                      "translate token",
		"comp":                   "completion",
		"token r":                "revoke",
		"serve site --admin":     "--admin-addr --admin-tls",
		"token create x --dat":   "--data-dir --database",
		"token create --role e":  "editor",
		"completion ":            "bash zsh fish",
		"import --site some/dir": "",
		"token -C ":              "",
	} {
		offered := weir(t, "", append([]string{"complete", "--"}, strings.Split(line, " ")...)...).want(t, 0).out
		if got := strings.Join(strings.Fields(offered), " "); got != want {
			t.Errorf("%q completes to %q, want %q", line, got, want)
		}
	}
	weir(t, "", "completion", "bash").want(t, 0, "complete -o default")
}
