package web

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/valyala/fasthttp"
)

func TestAnnouncedBodiesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &fasthttp.Server{MaxRequestBodySize: 1 << 20, ReadTimeout: 10 * time.Second}
		bodies := NewBodies(server)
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
		if chunked := announce(-1); len(large) != 1024 || len(small) != 2000 || len(afterOneIsDone) != 1 || len(chunked) != 1024 {
			t.Errorf("took %d large, %d small, %d more and at last %d chunked bodies", len(large), len(small), len(afterOneIsDone), len(chunked))
		}
	})
}
