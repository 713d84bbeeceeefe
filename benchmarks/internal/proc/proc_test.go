package proc

import (
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/testenv"
)

const spin = 100 * time.Millisecond

func TestMain(m *testing.M) {
	addr := os.Getenv("PROC_TEST_ADDR")
	if addr == "" {
		os.Exit(m.Run())
	}
	for metrics.CPUTime() < spin {
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil || runtime.NumCPU() != 1 {
		os.Exit(1)
	}
	time.Sleep(time.Minute)
	listener.Close()
}

func TestServerHasOneCoreAndItsChildrenCount(t *testing.T) {
	addr := testenv.FreeAddr(t)
	cmd := exec.Command("sh", "-c", `"$0" & wait`, os.Args[0])
	cmd.Env = append(os.Environ(), "PROC_TEST_ADDR="+addr)
	server, err := Start(cmd, addr)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	if used, err := server.CPUTime(); err != nil || used < spin || used > 5*spin {
		t.Fatal(used, err)
	}
}

func TestEarlyExitIsReported(t *testing.T) {
	addr := testenv.FreeAddr(t)
	if _, err := Start(exec.Command("sh", "-c", "exit 3"), addr); err == nil || !strings.Contains(err.Error(), "exit status 3") {
		t.Fatal(err)
	}
}
