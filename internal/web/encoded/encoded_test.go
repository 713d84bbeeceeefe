package encoded

import (
	"bytes"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/weir/weir/internal/testenv"
	"github.com/valyala/fasthttp"
)

func get(b *Body, headers ...string) *fasthttp.Response {
	ctx := &fasthttp.RequestCtx{}
	for i := 0; i < len(headers); i += 2 {
		ctx.Request.Header.Set(headers[i], headers[i+1])
	}
	b.Send(ctx, Accepts(&ctx.Request.Header))
	return &ctx.Response
}

func TestEncodingsAndValidators(t *testing.T) {
	plain := bytes.Repeat([]byte("<li>A weir holds the water back and lets it pass.</li>"), 100)
	body, compressor := NewBody(plain, nil), NewCompressor()
	if got := get(body, "Accept-Encoding", "br, gzip").Body(); !bytes.Equal(got, plain) {
		t.Fatal("a body that is not compressed yet was not sent plain")
	}
	compressor.Add(body)
	go compressor.Run(t.Context())
	testenv.Eventually(t, "Brotli is ready", func() bool { return body.encoded[Brotli].Load() != nil })

	etags := map[string]string{}
	for header, want := range map[string]string{
		"": "", "identity": "", "gzip": "gzip", "GZIP;q=0.5": "gzip", "gzip, deflate, br, zstd": "br",
		"br;q=0, gzip": "gzip", "gzip; q=0.0": "", "*": "br", "*, br;q=0": "gzip", "*;q=0": "", "gzip;q=high": "",
	} {
		res := get(body, "Accept-Encoding", header)
		decoded, err := res.BodyUncompressed()
		if got := string(res.Header.ContentEncoding()); got != want || err != nil || !bytes.Equal(decoded, plain) {
			t.Errorf("%q: encoding %q, want %q; error %v", header, got, want, err)
		}
		etag := string(res.Header.Peek("ETag"))
		etags[etag] = want
		again := get(body, "Accept-Encoding", header, "If-None-Match", `"other", `+etag)
		if again.StatusCode() != http.StatusNotModified || len(again.Body()) > 0 || string(again.Header.Peek("Vary")) != "Accept-Encoding" {
			t.Errorf("%q: revalidating gave %s", header, again)
		}
	}
	if len(etags) != 3 {
		t.Errorf("entity tags %v, want one per encoding", etags)
	}
	for etag, encoding := range etags {
		if fresh := get(body, "If-None-Match", etag).StatusCode() == http.StatusNotModified; fresh != (encoding == "") {
			t.Errorf("the tag of encoding %q validates the plain body: %t", encoding, fresh)
		}
	}
}

func TestCompressionWhileFasthttpsQueueIsFull(t *testing.T) {
	procs := runtime.GOMAXPROCS(0)
	if procs > 4 {
		t.Skip("the queue has 2,048 places for each core")
	}
	plain := bytes.Repeat([]byte("<li>A weir holds the water back.</li>"), 100)
	bodies := make([]*Body, 20)
	for i := range bodies {
		bodies[i] = NewBody(plain, nil)
	}
	// Whoever finds the queue full compresses a body at once, before a place comes free.
	var others sync.WaitGroup
	var taken atomic.Int64
	for range procs*2049 + 50 {
		others.Go(func() {
			for taken.Load() < int64(len(bodies)) {
				if len(fasthttp.AppendGzipBytesLevel(nil, plain[:1], 0)) > 0 {
					continue
				}
				if i := int(taken.Add(1)) - 1; i < len(bodies) {
					bodies[i].compress(Gzip, thoroughLevel)
				}
			}
		})
	}
	defer others.Wait()
	defer taken.Store(int64(len(bodies)))
	testenv.Eventually(t, "the queue has been full for each body", func() bool { return taken.Load() >= int64(len(bodies)) })
	others.Wait()
	for _, body := range bodies {
		if res := get(body, "Accept-Encoding", "gzip"); len(res.Header.ContentEncoding()) == 0 {
			t.Fatal("the body was not compressed")
		} else if got, err := res.BodyGunzip(); err != nil || !bytes.Equal(got, plain) {
			t.Fatalf("%d bytes, error %v", len(got), err)
		}
	}
}

func TestCompressingAPageTakesLittleMemory(t *testing.T) {
	b := NewBody(bytes.Repeat([]byte("<p>A paragraph.</p>"), 1000), nil)
	var before, after runtime.MemStats
	runtime.GC() // twice, to empty the encoder's pools
	runtime.GC()
	runtime.ReadMemStats(&before)
	b.compress(Brotli, thoroughLevel)
	runtime.ReadMemStats(&after)
	if taken := after.TotalAlloc - before.TotalAlloc; taken > 8<<20 || b.encoded[Brotli].Load() == nil {
		t.Errorf("it took %d MiB, and gave %v", taken>>20, b.encoded[Brotli].Load())
	}
}
