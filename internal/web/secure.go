package web

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"sync"
	"time"
)

// The names of protocols in a TLS handshake.
const (
	ProtoHTTP1 = "http/1.1"
	ProtoHTTP2 = "h2"
)

// handshakeTimeout is as long as a client gets to send a request.
const handshakeTimeout = 10 * time.Second

// A SecureListener shakes hands with the clients of a [Listener], and sorts them by the protocol that they chose.
type SecureListener struct {
	// HTTP1 and HTTP2 yield *tls.Conn. Closing either stops the whole listener.
	HTTP1, HTTP2 net.Listener

	inner      *Listener
	config     *tls.Config
	pace       *handshakePace
	ctx        context.Context
	cancel     context.CancelFunc
	byProtocol map[string]chan net.Conn
}

// Secure wraps a listener that has accepted nothing yet. config.NextProtos says whether it offers HTTP/2.
// Call [SecureListener.Run] to begin.
func Secure(inner *Listener, config *tls.Config) *SecureListener {
	l := &SecureListener{inner: inner, config: config.Clone(), pace: newHandshakePace()}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	inner.shakesHands = true
	// Small first records let a browser start sooner on a lossy link, but each costs a system call.
	l.config.DynamicRecordSizingDisabled = true
	// This runs when the client's hello has been read, and before any costly work.
	l.config.GetConfigForClient = func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		return nil, l.pace.admit(hello.Context(), hello.Conn.(*tlsSocket))
	}
	first, second := make(chan net.Conn), make(chan net.Conn)
	l.byProtocol = map[string]chan net.Conn{"": first, ProtoHTTP1: first, ProtoHTTP2: second}
	l.HTTP1, l.HTTP2 = sorted{l, first}, sorted{l, second}
	return l
}

// Run accepts clients until the listener is closed.
func (l *SecureListener) Run() {
	var handshakes sync.WaitGroup
	defer handshakes.Wait()
	defer l.cancel()
	for {
		socket, err := l.inner.Accept()
		if err != nil {
			return
		}
		handshakes.Go(func() {
			if c := socket.(*conn); !l.welcome(c) {
				_ = c.Close()
				l.inner.forget(c)
			}
		})
	}
}

// welcome reports whether a server has taken the client.
func (l *SecureListener) welcome(c *conn) bool {
	socket := &tlsSocket{conn: c}
	secure := tls.Server(socket, l.config)
	ctx, cancel := context.WithTimeout(l.ctx, handshakeTimeout)
	defer cancel()
	err := secure.HandshakeContext(ctx)
	l.pace.settle(socket)
	if plain, ok := errors.AsType[tls.RecordHeaderError](err); ok && plain.Conn != nil {
		_, _ = io.WriteString(c, "HTTP/1.0 400 Bad Request\r\nContent-Type: text/plain\r\n\r\nThis port speaks HTTPS: use https:// in the address.\n")
	}
	if err != nil {
		return false
	}
	// A certificate authority's test has a protocol of its own, and ends with the handshake.
	protocol := secure.ConnectionState().NegotiatedProtocol
	server := l.byProtocol[protocol]
	if server == nil || !l.inner.establish(c) {
		return false
	}
	select {
	case server <- secure:
		return true
	case <-l.ctx.Done():
		return false
	}
}

// sorted is the listener of one protocol.
type sorted struct {
	owner *SecureListener
	conns chan net.Conn
}

func (s sorted) Accept() (net.Conn, error) {
	select {
	case c := <-s.conns:
		return c, nil
	case <-s.owner.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (s sorted) Addr() net.Addr { return s.owner.inner.Addr() }

func (s sorted) Close() error {
	s.owner.cancel()
	if err := s.owner.inner.Close(); !errors.Is(err, net.ErrClosed) {
		return err
	}
	return nil
}
