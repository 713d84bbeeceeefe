package app

import (
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"sync"

	"github.com/weir/weir/internal/entity"
	"github.com/weir/weir/render/view"
)

// maxPooledPage keeps one huge page from holding its memory for good.
const maxPooledPage = 8 << 20

// rendering is the work that one page slot does: it implements render.Work. It touches nothing of
// Fiber's, because it is abandoned, still running, when its deadline passes.
type rendering struct {
	site *Site
	destination
	origin  int
	handler *handler
	request *Request // nil if there is no loader
	scope   view.Scope
	// wantPlain and wantGzip say which bodies Render makes.
	wantPlain, wantGzip bool

	data any
	// detour is the loader's ErrNotFound or redirect, which is an answer and not a failure.
	detour         error
	plain, gzipped []byte
	timed          bool // a message read the clock

	links view.Links
	etag  [32]byte
}

var renderings = sync.Pool{New: func() any { return new(rendering) }}

func (w *rendering) release() {
	if cap(w.plain)+cap(w.gzipped) <= maxPooledPage {
		*w = rendering{plain: w.plain[:0], gzipped: w.gzipped[:0], links: view.Links{Languages: w.links.Languages}}
		renderings.Put(w)
	}
}

// Load implements render.Work.
func (w *rendering) Load(ctx context.Context) (err error) {
	w.data = w.handler.data
	switch {
	case w.request != nil && w.request.form != nil:
		err = w.loadForm(ctx)
	case w.handler.load != nil:
		w.data, err = w.handler.load(ctx, w.request)
	}
	if err == nil {
		return nil
	}
	if _, redirects := errors.AsType[*redirection](err); redirects || errors.Is(err, ErrNotFound) {
		w.detour = err
		return nil
	}
	return err
}

// Render implements render.Work.
func (w *rendering) Render() error {
	if w.detour != nil {
		return nil
	}
	if w.handler.info.Links {
		w.scope.Links = w.site.linksOf(&w.destination, w.origin, &w.links)
	}
	out := view.NewOutput()
	defer out.Release()
	if err := w.handler.view.Render(out, &w.scope, w.data); err != nil {
		return err
	}
	w.timed = out.Timed()
	if w.wantGzip = w.wantGzip && out.Len() >= minGzipSize; w.wantGzip {
		w.gzipped = out.AppendGzip(w.gzipped)
	}
	if w.wantPlain || !w.wantGzip {
		w.plain = out.AppendTo(w.plain)
	}
	return nil
}

// minGzipSize is the size below which gzip's framing costs more than it saves.
const minGzipSize = 256

// body returns the rendered page and its entity tag, which is made of the checksum and length
// that gzip's trailer holds anyway.
func (w *rendering) body() (body []byte, e entity.Encoding, etag []byte) {
	if w.wantGzip {
		return w.gzipped, entity.Gzip, entity.AppendETag(w.etag[:0], binary.LittleEndian.Uint64(w.gzipped[len(w.gzipped)-8:]), entity.Gzip)
	}
	sum := uint64(len(w.plain))<<32 | uint64(crc32.ChecksumIEEE(w.plain))
	return w.plain, entity.Identity, entity.AppendETag(w.etag[:0], sum, entity.Identity)
}

func (w *rendering) reply() *reply {
	if w.request == nil {
		return &noReply
	}
	return &w.request.reply
}

var noReply reply
