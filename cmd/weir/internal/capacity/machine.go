package capacity

import (
	"context"
	"fmt"
	"net"
	"runtime"
	"syscall"
	"time"

	"github.com/weir/weir/internal/metrics"
)

// machine is where the generator runs: all that a measurement depends on, besides the clock.
type machine struct {
	procs   int
	cpuUsed func() time.Duration // by this process so far
	dial    func(ctx context.Context, network, addr string) (net.Conn, error)
}

func thisMachine() *machine {
	return &machine{procs: runtime.GOMAXPROCS(0), cpuUsed: metrics.CPUTime, dial: dialDirect}
}

// dialDirect does not take the resolver's word for where localhost is.
func dialDirect(ctx context.Context, network, addr string) (net.Conn, error) {
	var dialer net.Dialer
	if host, _, _ := net.SplitHostPort(addr); loopback(host) {
		dialer.Control = onlyLoopback
	}
	return dialer.DialContext(ctx, network, addr)
}

func onlyLoopback(_, addr string, _ syscall.RawConn) error {
	if host, _, _ := net.SplitHostPort(addr); !loopback(host) {
		return fmt.Errorf("localhost resolves to %s, which is not loopback", host)
	}
	return nil
}
