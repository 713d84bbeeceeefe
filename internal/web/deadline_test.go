package web

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"testing"
	"time"
)

func connect(t *testing.T) (server, client net.Conn) {
	listener, err := Listen("127.0.0.1:0", 10)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if client, err = net.Dial("tcp", listener.Addr().String()); err != nil {
		t.Fatal(err)
	}
	if server, err = listener.Accept(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Close(), client.Close() })
	return server, client
}

func TestOnlyTheLastDeadlineCounts(t *testing.T) {
	large := bytes.Repeat([]byte("0123456789abcdef"), 1<<20) // more than the socket takes at once
	past, future := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for name, c := range map[string]struct {
		call func(net.Conn) error
		sent int
	}{
		"Read":     {func(c net.Conn) error { _, err := c.Read(make([]byte, 1)); return err }, 0},
		"WriteTo":  {func(c net.Conn) error { _, err := io.Copy(io.Discard, c); return err }, 0},
		"Write":    {func(c net.Conn) error { _, err := c.Write(large); return err }, len(large)},
		"ReadFrom": {func(c net.Conn) error { _, err := io.CopyN(c, bytes.NewReader(large), int64(len(large))); return err }, len(large)},
	} {
		t.Run(name, func(t *testing.T) {
			server, client := connect(t)
			_, _ = client.Write([]byte("x"))
			_ = client.(*net.TCPConn).CloseWrite()
			_, _ = server.SetDeadline(future), server.SetDeadline(past)
			if err := c.call(server); !errors.Is(err, os.ErrDeadlineExceeded) {
				t.Fatalf("after a move into the past: %v", err)
			}
			// This one passes while a large write waits for the client.
			_, _, _ = server.SetDeadline(time.Time{}), server.SetDeadline(time.Now().Add(20*time.Millisecond)), server.SetDeadline(future)
			received := make(chan []byte)
			time.AfterFunc(60*time.Millisecond, func() { all, _ := io.ReadAll(client); received <- all })
			if c.sent == 0 {
				time.Sleep(30 * time.Millisecond)
			}
			err := errors.Join(c.call(server), server.(*conn).CloseWrite())
			if got := <-received; err != nil || !bytes.Equal(got, large[:c.sent]) {
				t.Fatalf("after a move into the future: %v, and the client has %d bytes", err, len(got))
			}
		})
	}
}

func TestAMovedDeadlineStillEndsAWait(t *testing.T) {
	server, _ := connect(t)
	wanted := time.Now().Add(50 * time.Millisecond)
	_, _ = server.SetReadDeadline(time.Now().Add(time.Millisecond)), server.SetReadDeadline(wanted)
	if _, err := server.Read(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) || time.Now().Before(wanted) {
		t.Fatalf("%v, %v before the deadline", err, time.Until(wanted))
	}
}

// Users' tests look at what a handler did once they have its response. The race detector accepts that after a write, but not after a writev.
func TestTheRaceDetectorSeesAResponseFollowItsHandler(t *testing.T) {
	server, client := connect(t)
	handled := false
	go func() {
		handled = true
		_, _ = server.Write([]byte("x"))
	}()
	if _, err := client.Read(make([]byte, 1)); err != nil || !handled {
		t.Fatal(handled, err)
	}
}
