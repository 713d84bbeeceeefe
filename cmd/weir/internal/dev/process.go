package dev

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/weir/weir/internal/devmode"
)

const (
	// stopTimeout is a little more than the shutdown-timeout that a program is given.
	stopTimeout = 3 * time.Second
	// patience is how long a program may take to start before its author is told what is awaited.
	patience = 20 * time.Second
	// maxOutput is how much of a program's last output is shown when it has stopped.
	maxOutput = 4 << 10
)

// A process is a running program whose site has connected.
type process struct {
	command *exec.Cmd
	output  tail
	exited  chan struct{}

	conn    net.Conn
	reports *json.Decoder
}

// startProcess returns once the program's site answers, or the program has stopped. lend opens the
// listener that the program may ask for.
func startProcess(ctx context.Context, command *exec.Cmd, socket string, progress io.Writer, lend func(addr string) (net.Listener, error)) (*process, devmode.Report, error) {
	listener, err := net.Listen("unix", socket)
	if err != nil {
		return nil, devmode.Report{}, err
	}
	defer listener.Close()
	p := &process{command: command, exited: make(chan struct{})}
	output := io.MultiWriter(progress, &p.output)
	command.Stdout, command.Stderr, command.WaitDelay = output, output, time.Second
	command.Env = append(command.Env, devmode.SocketVariable+"="+socket)
	if err := command.Start(); err != nil {
		return nil, devmode.Report{}, err
	}
	go func() {
		_ = command.Wait() // whyStopped tells
		close(p.exited)
		listener.Close()
	}()
	defer context.AfterFunc(ctx, func() { listener.Close() })()
	defer time.AfterFunc(patience, func() {
		fmt.Fprintln(progress, "Waiting for the program to start a site with app.New and Run or Start.")
	}).Stop()

	if p.conn, err = listener.Accept(); err != nil {
		return nil, devmode.Report{}, p.whyStopped()
	}
	p.reports = json.NewDecoder(p.conn)
	report, err := p.await(ctx)
	if err == nil && report.Borrow != "" {
		public, refusal := lend(report.Borrow)
		if err := devmode.Lend(p.conn, public, refusal); err != nil {
			return nil, report, errors.Join(err, p.whyStopped())
		}
		report, err = p.await(ctx)
	}
	if err != nil {
		return nil, report, err
	}
	return p, report, nil
}

func (p *process) await(ctx context.Context) (report devmode.Report, _ error) {
	defer context.AfterFunc(ctx, func() { p.conn.Close() })()
	if p.reports.Decode(&report) != nil {
		select {
		case <-p.exited: // it has had the time to say why
		case <-ctx.Done():
		case <-time.After(stopTimeout):
		}
		return report, p.whyStopped()
	}
	return report, nil
}

func (p *process) reload(ctx context.Context) (devmode.Report, error) {
	p.send(devmode.Command{})
	return p.await(ctx)
}

func (p *process) show(loaded bool, problems []devmode.Problem) {
	p.send(devmode.Command{State: &devmode.State{Loaded: loaded, Problems: problems}})
}

// send ignores a broken connection, which await or the process's exit will show.
func (p *process) send(command devmode.Command) { _ = json.NewEncoder(p.conn).Encode(command) }

// stop asks the program to stop, and kills it if it does not.
func (p *process) stop() {
	if p.command.Process.Signal(os.Interrupt) != nil {
		_ = p.command.Process.Kill() // Windows has no such signal, or it has exited
	}
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		_ = p.command.Process.Kill()
		<-p.exited
	}
	if p.conn != nil {
		p.conn.Close()
	}
}

// whyStopped makes sure that the program has stopped, and returns its last words.
func (p *process) whyStopped() error {
	p.stop()
	return fmt.Errorf("the program stopped (%v):\n%s", p.command.ProcessState, p.output.String())
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, text...)
	t.text = t.text[max(0, len(t.text)-maxOutput):]
	return len(text), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
