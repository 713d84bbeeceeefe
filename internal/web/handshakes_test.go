package web

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestHandshakesKeepToTheirShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const work, length = 4 * time.Millisecond, 5 * time.Second
		pace, end := newHandshakePace(), time.Now().Add(length)
		var done atomic.Int64
		var clients sync.WaitGroup
		for range 8 * runtime.GOMAXPROCS(0) {
			clients.Go(func() {
				for time.Now().Before(end) {
					c := &tlsSocket{conn: new(conn)}
					if pace.admit(t.Context(), c) == nil {
						time.Sleep(work)
						done.Add(1)
					}
					pace.settle(c)
				}
			})
		}
		clients.Wait()
		if share := float64(done.Load()) * work.Seconds() / length.Seconds() / float64(runtime.GOMAXPROCS(0)); share < 0.45 || share > 0.6 {
			t.Errorf("handshakes took %.2f of the processors", share)
		}
	})
}
