package web

import (
	"bytes"
	"net/http"
	"sync"

	"github.com/valyala/fasthttp"
)

// A system call that sends costs a third of a page's CPU time, so each response should take one.
// The servers' buffers of 4 KiB would make that two over HTTP/1.1, and up to four over HTTP/2.
// Larger ones would stay with every idle connection. So writes are joined here, in pooled memory.

var sendBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func recycle(b *bytes.Buffer) {
	b.Reset()
	sendBuffers.Put(b)
}

// JoinWrites makes a server whose connections come from a [Listener] send the first two pieces of a
// response together. fasthttp does so itself only on a bare *net.TCPConn. Call it once the server has its handler.
func JoinWrites(server *fasthttp.Server) {
	handler, bufferSize := server.Handler, server.WriteBufferSize
	server.Handler = func(ctx *fasthttp.RequestCtx) {
		handler(ctx)
		if ctx.LastTimeoutErrorResponse() != nil { // the handler may still be using ctx
			return
		}
		r := &ctx.Response
		if r.StatusCode() == http.StatusOK && !r.IsBodyStream() && len(r.Body()) > bufferSize && !r.SkipBody && !ctx.IsHead() {
			if c := acceptedConn(ctx.Conn()); c != nil {
				c.holdFrom.Store(int32(bufferSize))
			}
		}
	}
}

// Write keeps back the full buffer that JoinWrites has announced, since the rest of the body must follow it.
func (c *conn) Write(p []byte) (int, error) {
	if held := c.held.Swap(nil); held != nil {
		defer recycle(held)
		n, err := c.sendBoth(held.Bytes(), p)
		return max(n-held.Len(), 0), err
	}
	if from := c.holdFrom.Swap(0); from > 0 && len(p) >= int(from) {
		held := sendBuffers.Get().(*bytes.Buffer)
		defer c.held.Store(held)
		return held.Write(p)
	}
	return c.send(p)
}
