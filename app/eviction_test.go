package app_test

import (
	"net"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv/sitetest"
	"github.com/weir/weir/render"
)

func TestQueuedRequestIsServedThoughItsConnectionMadeRoom(t *testing.T) {
	t.Parallel()
	held := newHold()
	site := sitetest.Start(t, app.Config{
		Files: shop(), MaxConnections: 2, Limiter: render.LimiterConfig{Slots: 1, MaxWait: time.Minute, Deadline: time.Minute},
	}, held.page("/held"))
	held.fill(t, site, "/en/held", 1, 1)
	for range 3 {
		conn, err := net.Dial("tcp", site.Addr())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		// An answer shows that the connection was accepted, in the place of the oldest.
		if _, err = conn.Write([]byte("GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")); err == nil {
			_, err = conn.Read(make([]byte, 1))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	held.release()
}
