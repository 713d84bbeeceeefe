package testenv

import (
	"fmt"
	"log"
	"os"
	"slices"
	"testing"
)

// Scoped lets a command, such as a benchmark, use this package: it runs fn and then stops all
// that fn started. A failure is a panic.
func Scoped(fn func(testing.TB)) {
	s := &scope{failed: true}
	defer func() {
		for _, cleanup := range slices.Backward(s.cleanups) {
			cleanup()
		}
	}()
	fn(s)
	s.failed = false
}

type scope struct {
	testing.TB
	cleanups []func()
	failed   bool
}

func (s *scope) Helper()                           {}
func (s *scope) Failed() bool                      { return s.failed }
func (s *scope) Cleanup(fn func())                 { s.cleanups = append(s.cleanups, fn) }
func (s *scope) Logf(format string, args ...any)   { log.Printf(format, args...) }
func (s *scope) Fatal(args ...any)                 { panic(fmt.Sprint(args...)) }
func (s *scope) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }
func (s *scope) Skipf(format string, args ...any)  { s.Fatalf(format, args...) }

func (s *scope) TempDir() string {
	dir, err := os.MkdirTemp("", "weir-bench-")
	if err != nil {
		s.Fatal(err)
	}
	s.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
