package web

import (
	"math"
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/weir/weir/internal/metrics"
)

func TestAnnouncedBodiesAreBounded(t *testing.T) {
	if memory := metrics.ContainerMemory(); memory > 0 && memory < 2<<30 {
		t.Skip("the container's memory limit lowers the budget")
	}
	synctest.Test(t, func(t *testing.T) {
		server := &fasthttp.Server{MaxRequestBodySize: 1 << 20, ReadTimeout: 10 * time.Second}
		bodies := NewBodies(server, func(*fasthttp.RequestHeader) bool { return true })
		defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
		announce := func(size int) (taken []*fasthttp.Request) {
			for range 2000 {
				request := new(fasthttp.Request)
				request.Header.SetContentLength(size)
				if cfg := server.HeaderReceived(&request.Header); cfg.MaxRequestBodySize == 0 {
					taken = append(taken, request)
					if size == 1<<20 && cfg.ReadTimeout != 74*time.Second {
						t.Fatalf("a MiB gets %v", cfg.ReadTimeout)
					}
				}
			}
			return taken
		}
		large, small := announce(1<<20), announce(smallBody)
		bodies.Done(large[0])
		afterOneIsDone := announce(1 << 20)
		time.Sleep(75 * time.Second)
		if chunked := announce(-1); len(large) != 256 || len(small) != 2000 || len(afterOneIsDone) != 1 || len(chunked) != 256 {
			t.Errorf("took %d large, %d small, %d more and at last %d chunked bodies", len(large), len(small), len(afterOneIsDone), len(chunked))
		}
		time.Sleep(75 * time.Second)
		debug.SetMemoryLimit(512 << 20)
		if taken := announce(1 << 20); len(taken) != 64 {
			t.Errorf("took %d MiB under a memory limit of 512", len(taken))
		}
	})
}
