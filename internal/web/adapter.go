package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

// Handler returns a net/http handler that serves requests as server would: with its handler, its
// hooks for headers and errors, and its limits of size and time.
func Handler(server *fasthttp.Server) http.Handler { return adapter{server} }

type adapter struct{ server *fasthttp.Server }

// exchange is the memory of one request and its response.
type exchange struct {
	ctx  fasthttp.RequestCtx
	conn secureConn
}

var exchanges = sync.Pool{New: func() any { return new(exchange) }}

func (a adapter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e := exchanges.Get().(*exchange)
	values := &requestValues{Context: context.Background(), source: r.Context()}
	defer values.end()
	e.conn.adaptedConn = adaptedConn{request: r, control: *http.NewResponseController(w), values: values}
	if r.TLS != nil {
		e.ctx.Init2(&e.conn, a.server.Logger, false)
	} else {
		e.ctx.Init2(&e.conn.adaptedConn, a.server.Logger, false)
	}

	if err := a.read(e, w, r); err != nil {
		a.server.ErrorHandler(&e.ctx, err)
	} else {
		a.server.Handler(&e.ctx)
	}
	if early := e.ctx.LastTimeoutErrorResponse(); early != nil {
		a.limitWriting(e)
		_ = write(w, r, early) // the client has left
		return                 // the handler still uses e
	}
	if e.ctx.Hijacked() {
		e.ctx.Hijack(nil)
		e.ctx.Error("This route needs a connection of its own, which net/http cannot hand over.\n", http.StatusNotImplemented)
	}
	a.limitWriting(e)
	err := write(w, r, &e.ctx.Response)
	e.release()
	if err != nil && r.Context().Err() == nil && r.Context().Value(http.ServerContextKey) != nil {
		panic(http.ErrAbortHandler) // or the client would take what it got for the whole body
	}
}

// release pools the exchange, unless a handler has left state in it that only fasthttp can reset.
func (e *exchange) release() {
	e.ctx.Request.Reset()
	e.ctx.Response.Reset()
	if !e.conn.hasDeadline {
		e.conn = secureConn{}
		exchanges.Put(e)
	}
}

func (a adapter) limitWriting(e *exchange) {
	if a.server.WriteTimeout > 0 && !e.conn.hasDeadline {
		_ = e.conn.control.SetWriteDeadline(time.Now().Add(a.server.WriteTimeout)) // a recorder has none
	}
}

// read fills in the request. Its errors are those that fasthttp has for the same faults.
func (a adapter) read(e *exchange, w http.ResponseWriter, r *http.Request) error {
	h := &e.ctx.Request.Header
	uri := r.URL.RequestURI()
	h.SetMethod(r.Method)
	h.SetRequestURI(uri)
	h.SetHost(r.Host)
	if r.ProtoMajor == 1 {
		h.SetProtocol(r.Proto) // fasthttp takes any other version for 1.0
	}
	size := len(uri) + len(r.Host)
	for name, values := range r.Header {
		for _, value := range values {
			size += len(name) + len(value) + len(": \r\n")
			h.Add(name, value)
		}
	}
	if r.TLS != nil {
		e.ctx.URI().SetScheme("https")
	}
	if a.server.ReadBufferSize > 0 && size > a.server.ReadBufferSize {
		return &fasthttp.ErrSmallBuffer{}
	}
	if r.Body == nil || r.Body == http.NoBody || r.ContentLength == 0 && r.ProtoMajor != 1 {
		return nil
	}
	return a.readBody(e, w, r)
}

func (a adapter) readBody(e *exchange, w http.ResponseWriter, r *http.Request) error {
	request := &e.ctx.Request
	request.Header.SetContentLength(int(r.ContentLength))
	limit, timeout := a.server.MaxRequestBodySize, a.server.ReadTimeout
	if a.server.HeaderReceived != nil {
		own := a.server.HeaderReceived(&request.Header)
		if own.MaxRequestBodySize > 0 {
			limit = own.MaxRequestBodySize
		}
		timeout = max(timeout, own.ReadTimeout)
	}
	if r.ContentLength > int64(limit) {
		return fasthttp.ErrBodyTooLarge
	}
	if timeout > 0 {
		_ = e.conn.control.SetReadDeadline(time.Now().Add(timeout))
	}
	size, err := io.Copy(request.BodyWriter(), http.MaxBytesReader(w, r.Body, int64(limit)))
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case tooLarge:
		return fasthttp.ErrBodyTooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fasthttp.ErrTimeout
	case err != nil:
		return errors.New("the body cannot be read")
	}
	_ = e.conn.control.SetReadDeadline(time.Time{}) // net/http reads on, to see the client leave
	if r.ContentLength == 0 {
		request.Header.SetContentLength(int(size))
	}
	return nil
}

func write(w http.ResponseWriter, r *http.Request, response *fasthttp.Response) error {
	status, streams := response.StatusCode(), response.IsBodyStream()
	if !streams && status != http.StatusNoContent && status != http.StatusNotModified {
		response.Header.SetContentLength(len(response.Body()))
	}
	copyHeader(w.Header(), &response.Header)
	w.WriteHeader(status)
	switch {
	case r.Method == http.MethodHead || status == http.StatusNoContent || status == http.StatusNotModified:
		return nil
	case !streams || response.Header.ContentLength() >= 0:
		return response.BodyWriteTo(w)
	}
	// A stream of unknown length, such as server-sent events, may wait long between its parts.
	if stream, ok := response.BodyStream().(io.Closer); ok {
		defer context.AfterFunc(r.Context(), func() { stream.Close() })()
	}
	parts := flushingWriter{w, http.NewResponseController(w)}
	_, _ = parts.Write(nil) // the client gets the header now
	return response.BodyWriteTo(parts)
}

// copyHeader spends two allocations on all the lines together. It adds to what outer middleware has
// set only where lines are lists.
func copyHeader(dst http.Header, src *fasthttp.ResponseHeader) {
	var room [1024]byte
	var endsRoom [48]int
	text, ends := room[:0], endsRoom[:0]
	for name, value := range src.All() {
		text = append(text, name...)
		ends = append(ends, len(text))
		text = append(text, value...)
		ends = append(ends, len(text))
	}
	all, values, start := string(text), make([]string, len(ends)/2), 0
	var seenRoom [24]string
	seen := seenRoom[:0]
	for i := range values {
		name := http.CanonicalHeaderKey(all[start:ends[2*i]])
		values[i], start = all[ends[2*i]:ends[2*i+1]], ends[2*i+1]
		switch {
		case name == fasthttp.HeaderTransferEncoding: // net/http frames the body
		case dst[name] != nil && (name == fasthttp.HeaderSetCookie || name == fasthttp.HeaderVary || slices.Contains(seen, name)):
			dst[name] = append(dst[name], values[i])
		default:
			dst[name] = values[i : i+1 : i+1]
		}
		seen = append(seen, name)
	}
}

type flushingWriter struct {
	io.Writer
	control *http.ResponseController
}

func (w flushingWriter) Write(p []byte) (int, error) {
	n, err := w.Writer.Write(p)
	_ = w.control.Flush() // a broken connection fails the next write
	return n, err
}
