package main

import (
	"bufio"
	"bytes"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/net/http2"
	"golang.org/x/net/http2/hpack"

	"github.com/weir/weir/benchmarks/internal/rig"
)

// A client asks for one page at a time on its own connection, as a visitor does. net/http's client would
// take more CPU than the servers, and leave them idle between requests.
type client struct {
	conn net.Conn
	get  func() (status string, size int)
}

// minPage is below the size of the compressed page, and above that of any error.
const minPage = 2000

func (s *stack) connect(protocol string, n int) (clients []client) {
	config := s.trust.Clone()
	config.NextProtos = []string{protocol}
	for range n {
		conn := rig.Must(tls.Dial("tcp", s.addr, config))
		if protocol == "h2" {
			clients = append(clients, client{conn, overHTTP2(conn, s.addr)})
		} else {
			clients = append(clients, client{conn, overHTTP1(conn, s.addr)})
		}
	}
	return clients
}

func (s *stack) visit(protocol string, n int, d time.Duration) []time.Duration {
	return run(s.connect(protocol, n), d)
}

// run returns how long each page took, and closes the clients. A refusal costs the server time and counts for nothing.
func run(clients []client, d time.Duration) []time.Duration {
	times, end := make([][]time.Duration, len(clients)), time.Now().Add(d)
	var all sync.WaitGroup
	for i, c := range clients {
		all.Go(func() {
			defer c.conn.Close()
			rig.Check(c.conn.SetDeadline(end.Add(10 * time.Second)))
			for began := time.Now(); began.Before(end); began = time.Now() {
				if status, size := c.get(); status == "200" && size >= minPage {
					times[i] = append(times[i], time.Since(began))
				} else if status != "503" {
					panic(fmt.Sprintf("status %s with %d bytes", status, size))
				}
			}
		})
	}
	all.Wait()
	return slices.Concat(times...)
}

func overHTTP1(conn net.Conn, host string) func() (string, int) {
	request := []byte("GET " + rig.ReferencePath + " HTTP/1.1\r\nHost: " + host + "\r\nAccept-Encoding: gzip\r\n\r\n")
	in := bufio.NewReaderSize(conn, 32<<10)
	var response fasthttp.Response
	return func() (string, int) {
		rig.Must(conn.Write(request))
		rig.Check(response.Read(in))
		return fmt.Sprint(response.StatusCode()), len(response.Body())
	}
}

func overHTTP2(conn net.Conn, host string) func() (string, int) {
	const window = 1 << 30
	out := bufio.NewWriter(conn)
	frames := http2.NewFramer(out, bufio.NewReaderSize(conn, 32<<10))
	frames.ReadMetaHeaders = hpack.NewDecoder(4096, nil)
	rig.Must(io.WriteString(out, http2.ClientPreface))
	rig.Check(errors.Join(frames.WriteSettings(http2.Setting{ID: http2.SettingInitialWindowSize, Val: window}), frames.WriteWindowUpdate(0, window)))
	var block bytes.Buffer
	encoder, stream := hpack.NewEncoder(&block), uint32(1)
	return func() (status string, size int) {
		block.Reset()
		for _, f := range [][2]string{{":method", "GET"}, {":scheme", "https"}, {":authority", host}, {":path", rig.ReferencePath}, {"accept-encoding", "gzip"}} {
			rig.Check(encoder.WriteField(hpack.HeaderField{Name: f[0], Value: f[1]}))
		}
		rig.Check(frames.WriteHeaders(http2.HeadersFrameParam{StreamID: stream, BlockFragment: block.Bytes(), EndStream: true, EndHeaders: true}))
		rig.Check(out.Flush())
		stream += 2
		for ended := false; !ended; {
			switch f := rig.Must(frames.ReadFrame()).(type) {
			case *http2.MetaHeadersFrame:
				status, ended = f.PseudoValue("status"), f.StreamEnded()
			case *http2.DataFrame:
				size, ended = size+len(f.Data()), f.StreamEnded()
			case *http2.SettingsFrame:
				if !f.IsAck() {
					rig.Check(frames.WriteSettingsAck())
				}
			}
		}
		return status, size
	}
}

// floodWithHellos has clients send one recorded hello over and over, which costs them no cryptography.
// stop returns how many the server answered.
func (s *stack) floodWithHellos(clients int) (stop func() int64) {
	near, far := net.Pipe()
	go func() { _ = tls.Client(near, &tls.Config{ServerName: "localhost"}).Handshake() }()
	hello := make([]byte, 16<<10)
	hello = hello[:rig.Must(far.Read(hello))]
	rig.Check(far.Close())

	const handshakeRecord = 22
	var answered atomic.Int64
	var stopped atomic.Bool
	var all sync.WaitGroup
	for range clients {
		all.Go(func() {
			for first := []byte{0}; !stopped.Load(); {
				conn := rig.Must(net.Dial("tcp", s.addr))
				rig.Must(conn.Write(hello))
				if _, err := conn.Read(first); err == nil && first[0] == handshakeRecord {
					answered.Add(1)
				}
				_ = conn.(*net.TCPConn).SetLinger(0) // or the ports run out
				_ = conn.Close()
			}
		})
	}
	return func() int64 {
		defer all.Wait()
		stopped.Store(true)
		return answered.Load()
	}
}
