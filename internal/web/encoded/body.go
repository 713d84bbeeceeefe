package encoded

import (
	"sync/atomic"

	"github.com/valyala/fasthttp"
)

// Body is content that is sent many times. Its encodings are filled in as they become available.
type Body struct {
	hash    uint64
	etags   [encodings][]byte
	encoded [encodings]atomic.Pointer[[]byte]
	queued  atomic.Bool
}

// NewBody keeps plain and, unless it is nil, a gzip encoding of it that is already at hand.
func NewBody(plain, gzipped []byte) *Body {
	b := &Body{hash: Hash(plain)}
	for e := range encodings {
		b.etags[e] = AppendETag(nil, b.hash, e)
	}
	b.encoded[Identity].Store(&plain)
	if gzipped != nil {
		b.offer(Gzip, gzipped)
	}
	return b
}

// offer keeps data as the encoding e if nothing of that or a lesser encoding is as small.
func (b *Body) offer(e Encoding, data []byte) {
	for lesser := range e + 1 {
		if kept := b.encoded[lesser].Load(); kept != nil && len(*kept) <= len(data) {
			return
		}
	}
	b.encoded[e].Store(&data)
}

// Plain returns the content, which must not be changed.
func (b *Body) Plain() []byte { return *b.encoded[Identity].Load() }

// Hash returns the [Hash] of the content.
func (b *Body) Hash() uint64 { return b.hash }

// MaxSize returns the most bytes that the body will hold once it is fully compressed.
func (b *Body) MaxSize() int {
	compressed := b.Plain()
	if gzipped := b.encoded[Gzip].Load(); gzipped != nil {
		compressed = *gzipped
	}
	return cap(b.Plain()) + 2*cap(compressed)
}

// Send answers with the smallest encoding at hand that the client takes.
func (b *Body) Send(ctx *fasthttp.RequestCtx, accepted Accepted) {
	e := Brotli
	for e != Identity && (!accepted.Has(e) || b.encoded[e].Load() == nil) {
		e--
	}
	Send(ctx, *b.encoded[e].Load(), e, b.etags[e])
}
