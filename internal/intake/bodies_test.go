package intake

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/valyala/fasthttp"
)

func TestAnnouncedBodiesAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		limit := LimitBodies(1 << 20)
		taken := func(size int) (n int) {
			var h fasthttp.RequestHeader
			h.SetContentLength(size)
			for range 1000 {
				if limit(&h).MaxRequestBodySize == 0 {
					n++
				}
			}
			return n
		}
		burst, small := taken(1<<20), taken(SmallBody)
		time.Sleep(time.Second)
		if chunked := taken(-1); burst != 256 || small != 1000 || chunked != 32 {
			t.Errorf("took %d large, %d small and, a second later, %d chunked bodies", burst, small, chunked)
		}
	})
}
