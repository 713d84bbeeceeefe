package encoded

import (
	"bytes"
	"net/http"
	"strconv"

	"github.com/valyala/fasthttp"
	"github.com/zeebo/xxh3"
)

var (
	etagHeader  = []byte("Etag")
	varyHeader  = []byte(fasthttp.HeaderVary)
	ifNoneMatch = []byte(fasthttp.HeaderIfNoneMatch)
)

// Hash identifies content, on every server alike.
func Hash(content []byte) uint64 { return xxh3.Hash(content) }

// AppendETag appends the entity tag of content with the given hash in one encoding. It is weak,
// because the same content may be compressed to other bytes later or by another server.
func AppendETag(dst []byte, hash uint64, e Encoding) []byte {
	dst = strconv.AppendUint(append(dst, `W/"`...), hash, 16)
	if e != Identity {
		dst = append(append(dst, '-'), encodingNames[e]...)
	}
	return append(dst, '"')
}

// Send answers with a body in encoding e, or with 304 if the client has it already, which it never has
// without an entity tag. The body is
// not copied: it must stay as it is until the response has been written.
func Send(ctx *fasthttp.RequestCtx, body []byte, e Encoding, etag []byte) {
	AddVary(&ctx.Response.Header, acceptEncoding)
	if etag != nil && Fresh(ctx, etag) {
		return
	}
	if e != Identity {
		ctx.Response.Header.SetContentEncoding(encodingNames[e])
	}
	ctx.Response.SetBodyRaw(body)
}

// AddVary names a further request header that the response depends on.
func AddVary(h *fasthttp.ResponseHeader, names []byte) {
	if earlier := h.PeekCanonical(varyHeader); len(earlier) > 0 {
		names = bytes.Join([][]byte{earlier, names}, []byte(", "))
	}
	h.SetCanonical(varyHeader, names)
}

// Fresh sets the entity tag of a 200 answer to GET or HEAD. If the client already holds that
// version, it sets the status to 304 and reports true.
func Fresh(ctx *fasthttp.RequestCtx, etag []byte) bool {
	if ctx.Response.StatusCode() != http.StatusOK || (!ctx.IsGet() && !ctx.IsHead()) {
		return false
	}
	ctx.Response.Header.SetCanonical(etagHeader, etag)
	held := ctx.Request.Header.PeekCanonical(ifNoneMatch)
	if string(held) != "*" && !bytes.Contains(held, bytes.TrimPrefix(etag, []byte("W/"))) {
		return false
	}
	ctx.SetStatusCode(http.StatusNotModified)
	return true
}
