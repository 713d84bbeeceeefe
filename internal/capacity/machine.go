package capacity

import (
	"context"
	"net"
	"runtime"
	"time"

	"github.com/weir/weir/internal/cputime"
)

// machine is where the generator runs: all that a measurement depends on, besides the clock.
type machine struct {
	procs   int
	cpuUsed func() time.Duration // by this process so far
	dial    func(ctx context.Context, network, addr string) (net.Conn, error)
}

func thisMachine() *machine {
	return &machine{procs: runtime.GOMAXPROCS(0), cpuUsed: cputime.Used, dial: dialDirect}
}
