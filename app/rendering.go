package app

import (
	"context"
	"errors"
	"sync"

	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/render/view"
)

// maxPooledPage keeps one huge page from holding its memory for good.
const maxPooledPage = 8 << 20

// rendering is the work that one page slot does: it implements render.Work. It touches nothing of
// Fiber's, because it is abandoned, still running, when its deadline passes.
type rendering struct {
	site *Site
	destination
	origin   int
	handler  *handler
	request  *Request // nil if there is no loader
	session  *Session // the visitor's own copy, or nil if the page is for anyone
	scope    view.Scope
	wantGzip bool

	data any
	// detour is the loader's ErrNotFound or redirect, which is an answer and not a failure.
	detour  error
	out     *view.Output
	hash    uint64 // of out
	gzipped []byte

	// running is held through Load and Render, neither of which starts once the work is abandoned.
	running   sync.Mutex
	abandoned bool

	links view.Links
	etag  [32]byte
}

var renderings = sync.Pool{New: func() any { return new(rendering) }}

func (w *rendering) recycle() {
	if w.out != nil {
		w.out.Release()
	}
	if cap(w.gzipped) <= maxPooledPage {
		*w = rendering{gzipped: w.gzipped[:0], links: view.Links{Languages: w.links.Languages}}
		renderings.Put(w)
	}
}

// abandon waits until work that has passed its deadline runs no more of the user's code.
func (w *rendering) abandon() {
	w.running.Lock()
	defer w.running.Unlock()
	w.abandoned = true
}

// Load implements render.Work.
func (w *rendering) Load(ctx context.Context) (err error) {
	w.running.Lock()
	defer w.running.Unlock()
	if w.abandoned {
		return nil
	}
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
	w.running.Lock()
	defer w.running.Unlock()
	if w.detour != nil || w.abandoned {
		return nil
	}
	if w.handler.info.Links {
		w.scope.Links = w.site.linksOf(&w.destination, w.origin, w.reply(), &w.links)
	}
	if w.handler.info.Flashes {
		w.scope.Flashes = w.session.takeFlashes(w.scope.Table)
	}
	w.out = view.NewOutput()
	if err := w.handler.view.Render(w.out, &w.scope, w.data); err != nil {
		return err
	}
	w.hash = encoded.Hash(w.out.Bytes())
	if w.wantGzip = w.wantGzip && w.out.Len() >= minGzipSize; w.wantGzip {
		w.gzipped = w.out.AppendGzip(w.gzipped)
	}
	return nil
}

// minGzipSize is the size below which gzip's framing costs more than it saves.
const minGzipSize = 256

// body returns the rendered page in the encoding that the client gets.
func (w *rendering) body() ([]byte, encoded.Encoding) {
	if w.wantGzip {
		return w.gzipped, encoded.Gzip
	}
	return w.out.Bytes(), encoded.Identity
}

func (w *rendering) reply() *reply {
	if w.request == nil {
		return &noReply
	}
	return &w.request.reply
}

var noReply reply
