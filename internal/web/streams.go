package web

import (
	"time"

	"github.com/valyala/fasthttp"
)

// AllowStream gives a streamed response the time that it needs, where timeout is that of a page.
// One of known length must flow at slowestClient. One of unknown length, such as server-sent
// events, lasts as long as its handler and its client stay.
func AllowStream(ctx *fasthttp.RequestCtx, timeout time.Duration) {
	if !ctx.Response.IsBodyStream() {
		return
	}
	// A closed connection fails the write itself.
	if size := ctx.Response.Header.ContentLength(); size < 0 {
		_ = ctx.SetWriteDeadline(time.Time{})
		if c := acceptedConn(ctx.Conn()); c != nil {
			_ = c.SetKeepAlive(true) // no timeout would notice a client that has vanished
		}
	} else if needed := time.Duration(size/slowestClient) * time.Second; needed > timeout/3 {
		_ = ctx.SetWriteDeadline(time.Now().Add(timeout + needed))
	}
}
