package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/alecthomas/kong"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
)

// tutorialBlock matches a block of code, and the file that the sentence before it names.
var tutorialBlock = regexp.MustCompile("(?ms)(?:`([\\w./]+)`[^`\n]*:\n\n)?^```(\\w+)\n(.*?)^```")

// A reader follows the tutorial, with this checkout in place of the published module.
type reader struct {
	t        *testing.T
	checkout string
	wantsDev bool
	dev      *server
}

func TestTutorial(t *testing.T) {
	testenv.Program(t, "go")
	testenv.Program(t, "curl")
	checkout, _ := filepath.Abs("../..")
	r := &reader{t: t, checkout: checkout}
	text := readFile(t, checkout, "docs/tutorial.md")
	t.Chdir(t.TempDir())
	for _, block := range tutorialBlock.FindAllStringSubmatch(text, -1) {
		switch file, language, code := block[1], block[2], block[3]; language {
		case "sh":
			for line := range strings.Lines(code) {
				r.run(strings.Fields(line))
			}
		case "console":
			r.compare(code)
		case "diff":
			r.edit(file, code)
		case "env":
			r.checkSettings(code)
		default:
			writeFiles(t, ".", map[string]string{file: code})
		}
	}
	if r.dev == nil {
		t.Error("the tutorial never asked the site for a page")
	}
}

func (r *reader) run(words []string) {
	t := r.t
	switch command := strings.Join(words[:min(2, len(words))], " "); command {
	case "weir new", "weir check":
		weir(t, "", words[1:]...).want(t, 0)
	case "cd teashop":
		t.Chdir(words[1])
	case "go mod":
		writeFiles(t, ".", map[string]string{"go.work": "go 1.26.0\nuse .\nuse " + r.checkout + "\n"})
	case "weir dev":
		r.wantsDev = true // it starts when it is first asked for a page, which saves builds
	case "go test":
		if output, err := exec.Command("go", "test", "-vet=off").CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	case "weir capacity": // it takes half a minute and every core
		if _, err := kong.Must(newCommands()).Parse(words[1:]); err != nil {
			t.Error(err)
		}
	case "go install", "go build", "./teashop", "sudo setcap", "env $(cat": // they need the network or root, or repeat what weir dev does
	default:
		t.Fatalf("the test does not know the command %q", words)
	}
}

func (r *reader) edit(file, diff string) {
	var before, after string
	for line := range strings.Lines(diff) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	text := readFile(r.t, file)
	if strings.Count(text, "\n"+before) != 1 {
		r.t.Fatalf("%s must hold this once:\n%s", file, before)
	}
	replace(r.t, ".", file, strings.Replace(text, "\n"+before, "\n"+after, 1))
}

// compare runs the commands of a transcript until they print the rest of it, as the site may still be reloading.
func (r *reader) compare(transcript string) {
	if r.dev == nil && r.wantsDev {
		r.dev = start(r.t, "dev")
		// With an empty build cache, this takes longer than testenv.Eventually waits.
		for began := time.Now(); !strings.Contains(r.dev.String(), "loaded") && time.Since(began) < 8*time.Minute; {
			time.Sleep(50 * time.Millisecond)
		}
		if output := r.dev.String(); !strings.Contains(output, "loaded in") || strings.Contains(output, ": error: ") {
			r.t.Fatal(output)
		}
	}
	var script, want string
	for line := range strings.Lines(transcript) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			script += strings.NewReplacer("127.0.0.1:3000", r.dev.addr, "127.0.0.1:3001", r.dev.admin).Replace(command)
		} else {
			want += line
		}
	}
	var got []byte
	defer func() {
		if r.t.Failed() {
			r.t.Logf("got %q\n%s", got, r.dev)
		}
	}()
	testenv.Eventually(r.t, transcript, func() bool {
		shell := exec.Command("sh", "-c", script)
		shell.Env = append(os.Environ(), "no_proxy=*")
		got, _ = shell.CombinedOutput()
		return string(got) == want
	})
}

func (r *reader) checkSettings(variables string) {
	config := app.Config{Files: fstest.MapFS{}}
	for line := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(strings.TrimPrefix(line, "WEIR_"), "=")
		if err := config.Set(strings.ToLower(strings.ReplaceAll(name, "_", "-")), value); err != nil {
			r.t.Error(err)
		}
	}
	if _, err := config.Resolve(); err != nil {
		r.t.Error(err)
	}
}
