package web

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/valyala/fasthttp"
)

const (
	// maxStreams is the requests that one connection may have open, which is the least that RFC 9113 recommends.
	maxStreams = 100
	// assuredStreams is how many a connection may open even when all together have more than the listener has
	// connections. Without it, a few clients that never read would lock everyone out.
	assuredStreams = 6
	// receiveWindow bounds the bytes of a connection's request bodies that no handler has read yet.
	receiveWindow = 256 << 10
)

type connKey struct{}

// NewHTTP2Server returns a server for the HTTP2 side of l, which serves requests as server would and keeps to its limits.
func NewHTTP2Server(l *SecureListener, server *fasthttp.Server) *http.Server {
	var protocols http.Protocols
	protocols.SetHTTP2(true)
	return &http.Server{
		Handler:     &streamLimit{next: Handler(server), limit: int64(l.inner.limit)},
		Protocols:   &protocols,
		IdleTimeout: server.IdleTimeout,
		// The adapter answers 431 at the real limit. HTTP/2 counts 32 bytes more for each header.
		MaxHeaderBytes: 2 * server.ReadBufferSize,
		HTTP2: &http.HTTP2Config{
			MaxConcurrentStreams: maxStreams, MaxReadFrameSize: 16 << 10,
			MaxReceiveBufferPerConnection: receiveWindow, MaxReceiveBufferPerStream: receiveWindow,
		},
		ConnContext: func(ctx context.Context, c net.Conn) context.Context {
			socket := c.(*tls.Conn).NetConn().(*tlsSocket)
			socket.behind = newWriteBehind(socket.conn, server.WriteTimeout)
			return context.WithValue(ctx, connKey{}, socket.conn)
		},
		ConnState: l.inner.TrackHTTP,
		ErrorLog:  slog.NewLogLogger(slog.DiscardHandler, slog.LevelError), // any client could fill the log
	}
}

// streamLimit bounds the open requests of all connections together.
type streamLimit struct {
	next  http.Handler
	limit int64
	open  atomic.Int64
}

func (s *streamLimit) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	growStack(0)
	c := r.Context().Value(connKey{}).(*conn)
	own, all := c.streams.Add(1), s.open.Add(1)
	defer c.streams.Add(-1)
	defer s.open.Add(-1)
	if c.evicted.Load() {
		w.Header().Set(fasthttp.HeaderConnection, "close") // which net/http sends as GOAWAY
	}
	if all > s.limit && own > assuredStreams {
		w.Header().Set(fasthttp.HeaderRetryAfter, "5")
		w.Header().Set(fasthttp.HeaderCacheControl, "no-store")
		w.WriteHeader(http.StatusServiceUnavailable) // a body would wait for a client that does not read
		return
	}
	s.next.ServeHTTP(w, r)
}

// growStack gives a stream's new goroutine the stack that a page needs, while there is little to copy.
// Otherwise it doubles several times deep inside the handler.
//
//go:noinline
func growStack(i int) byte {
	var room [10 << 10]byte
	return room[i]
}
