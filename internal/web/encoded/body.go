package encoded

import (
	"bytes"
	"sync"
	"sync/atomic"

	"github.com/valyala/fasthttp"
)

// Body is content that is sent many times. Its encodings are filled in as they become available.
type Body struct {
	hash    uint64
	etags   [encodings][]byte
	encoded [encodings]atomic.Pointer[[]byte]
	quick   [encodings]sync.Once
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

// NewFileBody is NewBody for content whose download can be resumed. That needs a strong entity tag,
// which only the plain encoding can have.
func NewFileBody(plain []byte) *Body {
	b := NewBody(plain, nil)
	b.etags[Identity] = StrongETag(b.hash)
	return b
}

// StrongETag returns the entity tag of exactly the bytes with the given hash.
func StrongETag(hash uint64) []byte {
	return bytes.TrimPrefix(AppendETag(nil, hash, Identity), []byte("W/"))
}

// offer keeps data as the encoding e if it is smaller than the content, and than what is kept for e.
func (b *Body) offer(e Encoding, data []byte) {
	if kept := b.encoded[e].Load(); len(data) < len(b.Plain()) && (kept == nil || len(data) < len(*kept)) {
		b.encoded[e].Store(&data)
	}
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
	best, data := Identity, b.Plain()
	for e := Gzip; e < encodings; e++ {
		if kept := b.encoded[e].Load(); kept != nil && accepted.Has(e) && len(*kept) < len(data) {
			best, data = e, *kept
		}
	}
	Send(ctx, data, best, b.etags[best])
}
