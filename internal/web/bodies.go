package web

import (
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/weir/weir/internal/metrics"
)

const (
	// smallBody is the size of a body that is always taken, and that an idle connection may keep memory for.
	smallBody = 32 << 10
	// strayBody is how much is read of a body that nothing takes, so that the connection can be kept.
	strayBody = 4 << 10
	// usualBudget is the memory for all larger bodies that are on their way, unless that is too much
	// for the process's memory limit or too little for the largest body.
	usualBudget = 256 << 20
	// slowestClient is the rate, in bytes a second, below which a large transfer is cut off.
	slowestClient = 16 << 10
)

// Bodies gives large request bodies time to arrive, and bounds their memory: fasthttp allocates a
// body as soon as it is announced. Past the bound a large body fails as too large, and so
// does one for a path that takes none.
type Bodies struct {
	largest int
	timeout time.Duration
	takes   func(*fasthttp.RequestHeader) bool

	mu      sync.Mutex
	pending map[*fasthttp.RequestHeader]announcement
	bytes   int
}

type announcement struct {
	size    int
	expires time.Time
}

// NewBodies hooks into the server, which has its limits set. Call Done for every request that it handles.
// takes says whether anything might read a request's body.
func NewBodies(server *fasthttp.Server, takes func(*fasthttp.RequestHeader) bool) *Bodies {
	b := &Bodies{largest: server.MaxRequestBodySize, timeout: server.ReadTimeout, takes: takes, pending: map[*fasthttp.RequestHeader]announcement{}}
	server.HeaderReceived = b.announce
	return b
}

// size returns the memory that a large body may take, or zero for one that needs no account.
func (b *Bodies) size(h *fasthttp.RequestHeader) int {
	switch size := h.ContentLength(); {
	case size == -1: // chunked
		return b.largest
	case size > smallBody && size <= b.largest:
		return size
	}
	return 0
}

// budget is at most an eighth of the memory limit: a form's body is copied and parsed, and the
// collector needs room too.
func (b *Bodies) budget() int {
	return int(metrics.MemoryBudget(max(usualBudget, 4*int64(b.largest)), 8))
}

func (b *Bodies) announce(h *fasthttp.RequestHeader) fasthttp.RequestConfig {
	if length := h.ContentLength(); (length == -1 || length > strayBody) && !b.takes(h) {
		return fasthttp.RequestConfig{MaxRequestBodySize: strayBody}
	}
	size := b.size(h)
	if size == 0 {
		return fasthttp.RequestConfig{}
	}
	budget := b.budget()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.settle(h)
	if b.bytes+size > budget {
		b.settleExpired()
	}
	if b.bytes > 0 && b.bytes+size > budget {
		return fasthttp.RequestConfig{MaxRequestBodySize: smallBody}
	}
	timeout := b.timeout + time.Duration(size/slowestClient)*time.Second
	b.pending[h] = announcement{size, time.Now().Add(timeout)}
	b.bytes += size
	return fasthttp.RequestConfig{ReadTimeout: timeout}
}

// Done frees the memory of a request's body. The response may still point into it.
func (b *Bodies) Done(request *fasthttp.Request) {
	if len(request.Body()) <= smallBody && b.size(&request.Header) == 0 {
		return
	}
	request.ReleaseBody(smallBody)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.settle(&request.Header)
}

func (b *Bodies) settle(h *fasthttp.RequestHeader) {
	b.bytes -= b.pending[h].size
	delete(b.pending, h)
}

// settleExpired covers the clients that left without any handler hearing of it.
func (b *Bodies) settleExpired() {
	now := time.Now()
	for h, a := range b.pending {
		if now.After(a.expires) {
			b.settle(h)
		}
	}
}
