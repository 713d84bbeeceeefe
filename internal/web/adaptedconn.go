package web

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

// adaptedConn stands for the connection of a request that came through [Handler]. It carries no bytes.
type adaptedConn struct {
	request *http.Request
	control http.ResponseController
	values  *requestValues

	remote      net.Addr
	hasDeadline bool // the handler has set its own
}

// Gone reports whether the client has left.
func (c *adaptedConn) Gone() bool { return c.request.Context().Err() != nil }

func (c *adaptedConn) RemoteAddr() net.Addr {
	if c.remote == nil {
		addr, err := netip.ParseAddrPort(c.request.RemoteAddr)
		if err != nil { // middleware that finds the client behind a proxy leaves no port
			ip, _ := netip.ParseAddr(c.request.RemoteAddr)
			addr = netip.AddrPortFrom(ip, 0)
		}
		if !addr.Addr().IsValid() {
			addr = netip.AddrPortFrom(netip.IPv4Unspecified(), 0)
		}
		c.remote = net.TCPAddrFromAddrPort(addr)
	}
	return c.remote
}

func (c *adaptedConn) LocalAddr() net.Addr {
	addr, _ := c.request.Context().Value(http.LocalAddrContextKey).(net.Addr)
	return addr
}

func (c *adaptedConn) SetWriteDeadline(t time.Time) error {
	c.hasDeadline = true
	return c.control.SetWriteDeadline(t)
}

func (c *adaptedConn) SetDeadline(t time.Time) error { return c.SetWriteDeadline(t) }

func (c *adaptedConn) SetReadDeadline(time.Time) error { return nil } // the request has been read

func (c *adaptedConn) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (c *adaptedConn) Write([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (c *adaptedConn) Close() error { return errors.ErrUnsupported }

func (c *adaptedConn) outerContext() context.Context { return c.values }

// secureConn has the methods by which fasthttp recognises TLS.
type secureConn struct{ adaptedConn }

func (c *secureConn) Handshake() error { return nil }

func (c *secureConn) ConnectionState() tls.ConnectionState { return *c.request.TLS }

// OuterContext returns the values of the net/http request that ctx came from, or nil if it came
// from a listener. The context is never cancelled.
func OuterContext(ctx *fasthttp.RequestCtx) context.Context {
	if conn, ok := ctx.Conn().(interface{ outerContext() context.Context }); ok {
		return conn.outerContext()
	}
	return nil
}

// requestValues gives the values of a request's context until the request has been answered.
// Routers such as chi then reuse them for other requests, while a loader may still be running.
type requestValues struct {
	context.Context

	mu     sync.Mutex
	source context.Context
}

func (v *requestValues) Value(key any) any {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.source.Value(key)
}

func (v *requestValues) end() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.source = v.Context
}
