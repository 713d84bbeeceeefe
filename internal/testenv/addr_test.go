package testenv

import (
	"net"
	"os/exec"
	"sync"
	"testing"
)

// Until it has loaded its program, a child process shares every socket of its parent.
func TestFreeAddrIsFreeWhileProcessesStart(t *testing.T) {
	program := Program(t, "true")
	var starting sync.WaitGroup
	t.Cleanup(starting.Wait)
	starting.Go(func() {
		for t.Context().Err() == nil {
			_ = exec.Command(program).Run()
		}
	})
	for range 200 {
		addr := FreeAddr(t)
		if conn, err := net.Dial("tcp", addr); err == nil {
			conn.Close()
			t.Fatalf("%s still accepts connections", addr)
		}
	}
}
