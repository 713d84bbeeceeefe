package dev

import (
	"cmp"
	"context"
	"fmt"
	"go/build"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/internal/devmode"
)

// A Program is the Go program that serves a site.
type Program struct {
	Dir     string   // where it is built and run
	Package string   // its main package, as "go build" takes it
	Args    []string // its command line
	Env     []string // further variables, as NAME=value
}

// FindMain returns the main package of the Go project in dir: dir itself, or the only one in dir/cmd.
// It returns "" if dir is no such project.
func FindMain(dir string) (string, error) {
	if moduleRoot(dir) == "" {
		return "", nil
	}
	if isMain(dir) {
		return ".", nil
	}
	entries, _ := os.ReadDir(filepath.Join(dir, "cmd")) // most projects have none
	var found []string
	for _, entry := range entries {
		if isMain(filepath.Join(dir, "cmd", entry.Name())) {
			found = append(found, "./cmd/"+entry.Name())
		}
	}
	if len(found) > 1 {
		return "", fmt.Errorf("choose the program with --main: %s", strings.Join(found, " or "))
	}
	return strings.Join(found, ""), nil
}

func isMain(dir string) bool {
	found, _ := build.ImportDir(dir, 0) // a package with a syntax error still has its name
	return found.IsCommand()
}

// moduleRoot returns the folder of the go.mod that dir belongs to, or "".
func moduleRoot(dir string) string {
	for dir, _ = filepath.Abs(dir); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// A programRunner builds and runs a Program. The program accepts connections itself; the front
// does so only while no program runs.
type programRunner struct {
	Config
	front  *front
	embeds func(files []string) // is told of the files that the program embeds

	temp    string            // for binaries and sockets
	binary  string            // the last that was built
	broken  []devmode.Problem // why the code does not build
	restart bool              // the process lacks the latest binary or settings
	process *process

	// lent is the listener of a program that uses Site.Run. It outlasts a restart, so that no connection is refused.
	lent     net.Listener
	lentAddr string // as the program asked for it
}

func (r *programRunner) lend(addr string) (_ net.Listener, err error) {
	if r.lent == nil || addr != r.lentAddr && addr != r.lent.Addr().String() {
		r.closeLent()
		r.lent, err = net.Listen("tcp", addr)
		r.lentAddr = addr
	}
	return r.lent, err
}

func (r *programRunner) closeLent() {
	if r.lent != nil {
		r.lent.Close()
		r.lent = nil
	}
}

func (r *programRunner) update(ctx context.Context, changed change) (result outcome) {
	if changed&codeChanged != 0 {
		r.broken = r.build(ctx)
	}
	r.restart = r.restart || changed&(codeChanged|settingsChanged) != 0
	_, badSettings := r.Settings()
	var err error
	switch {
	case changed == 0:
		err = r.process.whyStopped()
	case r.broken == nil && badSettings == nil && (r.restart || r.process == nil):
		result.Report, err = r.start(ctx)
	case r.process != nil:
		result.Report, err = r.process.reload(ctx)
	}
	if result.failure = r.broken; err != nil {
		r.stopProcess()
		result.failure = append(slices.Clip(r.broken), devmode.Problem{Severity: "error", Code: "go-run", Text: err.Error()})
	}
	if badSettings != nil {
		result.Error = badSettings.Error()
	}
	if r.process == nil && r.front == nil {
		if listener, err := r.lend(r.Addr); err != nil {
			fmt.Fprintln(r.Progress, err)
		} else {
			r.front, r.lent = newFront(listener), nil
		}
	}
	return result
}

func (r *programRunner) goCommand(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "go", append(args, r.Program.Package)...)
	command.Dir = r.Program.Dir
	return command
}

// build makes a new binary beside the one that is running, and returns why it could not.
func (r *programRunner) build(ctx context.Context) []devmode.Problem {
	var output []byte
	var err error
	if r.temp == "" {
		r.temp, err = os.MkdirTemp("", "weir-dev")
	}
	// Two names take turns, so that a build never writes over the running binary.
	binary := filepath.Join(r.temp, "a.exe")
	if r.process != nil && r.process.command.Path == binary {
		binary = filepath.Join(r.temp, "b.exe")
	}
	if err == nil {
		output, err = r.goCommand(ctx, "build", "-o", binary).CombinedOutput()
	}
	if err == nil {
		r.binary = binary
		return nil
	}
	if problems := compileErrors(r.Program.Dir, string(output)); len(problems) > 0 {
		return problems
	}
	return compileErrors(r.Program.Dir, err.Error())
}

// embedded lists the files that the packages of the program's own module embed.
func (r *programRunner) embedded(ctx context.Context) []string {
	const format = `{{if and .Module .Module.Main}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	output, _ := r.goCommand(ctx, "list", "-deps", "-f", format).Output() // it has just been built
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' })
}

func (r *programRunner) start(ctx context.Context) (report devmode.Report, err error) {
	folder, err := filepath.Abs(r.Dir)
	if err != nil {
		return report, err
	}
	command := exec.Command(r.binary, r.Program.Args...)
	command.Dir = r.Program.Dir
	command.Env = slices.Concat(os.Environ(), r.Program.Env, []string{"WEIR_ADDR=" + r.Addr, devmode.FolderVariable + "=" + folder})
	r.stopProcess()
	r.front.close()
	r.front = nil
	if r.process, report, err = startProcess(ctx, command, filepath.Join(r.temp, "socket"), r.Progress, r.lend); err != nil {
		return report, err
	}
	if report.Addr == "" {
		r.closeLent() // the program has a server of its own
	}
	if addr := cmp.Or(report.Addr, r.Addr); addr != r.Addr {
		r.Addr = addr
		fmt.Fprintf(r.Progress, "The program serves http://%s/\n", addr)
	}
	r.restart = false
	r.embeds(r.embedded(ctx))
	return report, nil
}

func (r *programRunner) show(loaded bool, problems []devmode.Problem) {
	if r.process != nil {
		r.process.show(loaded, problems)
	} else if r.front != nil {
		r.front.browsers.Show(loaded, problems)
	}
}

func (r *programRunner) exited() <-chan struct{} {
	if r.process == nil {
		return nil
	}
	return r.process.exited
}

func (r *programRunner) stopProcess() {
	if r.process != nil {
		r.process.stop()
		r.process = nil
	}
}

func (r *programRunner) stop() {
	r.stopProcess()
	r.front.close()
	r.closeLent()
	if err := os.RemoveAll(r.temp); err != nil {
		fmt.Fprintln(r.Progress, err)
	}
}
