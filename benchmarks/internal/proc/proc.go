// Package proc runs a server under measurement in a process of its own, on a core of its own.
// It needs Linux.
package proc

import (
	"errors"
	"fmt"
	"net"
	"os/exec"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Server is a running process and its children.
type Server struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start runs cmd on the last core, and waits until it listens on addr. A Go server then has a
// GOMAXPROCS of 1. The process is killed if this one dies.
func Start(cmd *exec.Cmd, addr string) (*Server, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	s := &Server{cmd: cmd, exited: make(chan struct{})}
	started := make(chan error)
	go func() {
		// The child inherits this thread's affinity, and is killed when the thread ends.
		runtime.LockOSThread()
		err := pin(0, cores[len(cores)-1])
		if err == nil {
			err = cmd.Start()
		}
		started <- err
		if err == nil {
			_ = cmd.Wait()
		}
		close(s.exited)
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	if err := s.awaitListening(addr); err != nil {
		s.Stop()
		return nil, fmt.Errorf("%s: %w", cmd, err)
	}
	return s, nil
}

func (s *Server) awaitListening(addr string) error {
	for begun := time.Now(); time.Since(begun) < 3*time.Minute; {
		if conn, err := net.Dial("tcp", addr); err == nil {
			return conn.Close()
		}
		select {
		case <-s.exited:
			return errors.New(s.cmd.ProcessState.String())
		case <-time.After(10 * time.Millisecond):
		}
	}
	return fmt.Errorf("not listening on %s", addr)
}

// Stop kills the process and its children, and waits for the process.
func (s *Server) Stop() {
	_ = unix.Kill(-s.cmd.Process.Pid, unix.SIGKILL)
	<-s.exited
}
