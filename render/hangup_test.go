package render

import (
	"crypto/tls"
	"net"
	"runtime"
	"testing"

	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/web"
)

type adaptedConn struct {
	net.Conn
	gone bool
}

func (c adaptedConn) Gone() bool { return c.gone }

func TestHangUpIsSeenOnEveryKindOfConnection(t *testing.T) {
	if hungUp(adaptedConn{}) || !hungUp(adaptedConn{gone: true}) {
		t.Error("Gone was not asked")
	}
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot tell that a client has left")
	}
	listener, err := web.Listen("127.0.0.1:0", 1)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	connect := func() (client, server net.Conn) {
		if client, err = net.Dial("tcp", listener.Addr().String()); err == nil {
			server, err = listener.Accept()
		}
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { client.Close(); server.Close() })
		return client, server
	}
	_, evicted := connect()
	client, server := connect()
	for _, conn := range []net.Conn{evicted, tls.Server(evicted, nil), server, tls.Server(server, nil)} {
		if hungUp(conn) {
			t.Errorf("the client of a %T is still there", conn)
		}
	}
	client.Close()
	testenv.Eventually(t, "the hang-up shows", func() bool { return hungUp(server) && hungUp(tls.Server(server, nil)) })
}
