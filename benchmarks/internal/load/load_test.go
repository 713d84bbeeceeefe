package load

import (
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func serve(t *testing.T) (addr string, pages *atomic.Int64) {
	pages = new(atomic.Int64)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/busy":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "/stuck":
			<-r.Context().Done()
		case "/none":
			http.NotFound(w, r)
		default:
			pages.Add(1)
			_, _ = w.Write([]byte(r.Header.Get("X-Text")))
			if r.URL.Path == "/chunked" {
				w.(http.Flusher).Flush()
			}
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), pages
}

func TestClosedLoopCountsWhatTheServerSent(t *testing.T) {
	addr, pages := serve(t)
	got, err := Run(Config{
		Addr: addr, Conns: 3, Duration: 100 * time.Millisecond, Timeout: time.Minute,
		Requests: [][]byte{Get("/", "X-Text: four"), Get("/chunked", "X-Text: four")},
	})
	if err != nil || got.OK != int(pages.Load()) || got.OK != got.Sent || got.Bytes != 4*pages.Load() {
		t.Fatalf("%v: %d of %d, %d bytes; the server sent %d", err, got.OK, got.Sent, got.Bytes, pages.Load())
	}
}

func TestAnswerAfterTheEndIsNotDelivered(t *testing.T) {
	addr, _ := serve(t)
	got, err := Run(Config{Addr: addr, Conns: 5, Duration: time.Nanosecond, Timeout: time.Minute, Requests: [][]byte{Get("/")}})
	if err != nil || got.OK != 5 || got.Rate() != 0 {
		t.Fatalf("%v: %d answered, at %v a second", err, got.OK, got.Rate())
	}
}

func TestOpenLoopKeepsItsRateAndSortsAnswers(t *testing.T) {
	addr, _ := serve(t)
	got, err := Run(Config{
		Addr: addr, Conns: 1, Rate: 400, Duration: 500 * time.Millisecond, Timeout: 3 * time.Second,
		Requests: [][]byte{Get("/"), Get("/busy"), Get("/stuck"), Get("/none")},
	})
	if err != nil || got.Sent < 160 || got.Sent > 240 {
		t.Fatalf("%v: sent %d", err, got.Sent)
	}
	for _, n := range []int{got.OK, got.Refused, got.Timeouts, got.Errors} {
		if n != got.Sent/4 && n != got.Sent/4+1 {
			t.Errorf("%d of %d, want a quarter", n, got.Sent)
		}
	}
}

func TestInvalidAddrIsAnError(t *testing.T) {
	if _, err := Run(Config{Addr: "not an address", Requests: [][]byte{Get("/")}}); err == nil {
		t.Fatal("no error")
	}
}

func TestStreamsShareConnections(t *testing.T) {
	var clients sync.Map
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		clients.Store(r.RemoteAddr, true)
		_, _ = w.Write(make([]byte, r.ProtoMajor))
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	got, err := Run(Config{
		Addr: server.Listener.Addr().String(), TLS: server.Client().Transport.(*http.Transport).TLSClientConfig,
		Conns: 6, Streams: 3, Timeout: time.Minute, Requests: [][]byte{Get("/")},
	})
	connections := 0
	for range clients.Range {
		connections++
	}
	if err != nil || got.OK != 6 || got.Bytes != 6*2 || connections != 2 {
		t.Fatalf("%v: %d answers of %d bytes on %d connections", err, got.OK, got.Bytes, connections)
	}
}
