package app

import (
	"context"
	"crypto/rand"
	"sync"

	"github.com/gofiber/fiber/v2"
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
	origin     int
	handler    *handler
	askedBlock string
	visitor    *fiber.Ctx // whose request Admitted is to copy; nil from then on
	exposed    bool       // the loaders can reach what middleware has stored
	longQuery  string     // of a cached page, which only a slot may take the time to parse
	request    *Request   // nil if nothing is loaded
	session    *Session   // the visitor's own copy, or nil if the page is for anyone
	scope      view.Scope
	wantGzip   bool

	// forAnyone says that the work is for the page cache. If its view turns out to be personal, it only loads.
	forAnyone bool
	// result is what the page's cached loader gave: earlier, so that it does not run, or in this work.
	result *result
	data   any
	// answer is a loader's redirect or 4xx, which takes the place of the view.
	answer  error
	out     *view.Output // nil unless the view was rendered
	hash    uint64       // of out
	gzipped []byte

	// running is held through Load and Render, neither of which starts once the work is abandoned.
	running   sync.Mutex
	abandoned bool

	links  view.Links
	shared [4]any // room for scope.Shared
	etag   [32]byte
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
func (w *rendering) Load(ctx context.Context) error {
	w.running.Lock()
	defer w.running.Unlock()
	if w.abandoned {
		return nil
	}
	err := w.loadData(ctx)
	if err == nil {
		err = w.chooseBlock()
	}
	if err == nil && !w.onlyLoads() {
		w.scope.Shared, err = w.handler.appendShared(ctx, w.shared[:0], w.request)
	}
	if err != nil && isAnswer(err) {
		w.answer, err = err, nil
	}
	return err
}

func (w *rendering) onlyLoads() bool { return w.forAnyone && w.handler.personal }

// loadData gets the dot.
func (w *rendering) loadData(ctx context.Context) (err error) {
	r := w.request
	if w.longQuery != "" {
		r.query = w.page.keyQuery(w.longQuery)
	}
	switch {
	case w.result != nil:
		if w.data = w.result.data; r != nil {
			r.reply = w.result.reply
			r.header = r.header.Clone()
		}
		return nil
	case r != nil && r.form != nil:
		err = w.loadForm(ctx)
		r.shared = nil // the form may have changed it
	case w.handler.load != nil:
		w.data, err = w.handler.load(ctx, r)
	}
	if w.forAnyone && err == nil {
		w.result = r.result(w.data)
	}
	return err
}

// Render implements render.Work.
func (w *rendering) Render() error {
	w.running.Lock()
	defer w.running.Unlock()
	if w.answer != nil || w.abandoned || w.onlyLoads() {
		return nil
	}
	if w.handler.info.Links && w.scope.Links == nil {
		w.scope.Links = w.site.linksOf(&w.destination, w.origin, w.reply(), &w.links)
	}
	if w.handler.info.Flashes && !w.handler.isErrorPage { // or a missing image would use them up
		w.scope.Flashes = w.session.takeFlashes(w.scope.Table)
	}
	if w.handler.info.Nonce && w.scope.Nonce == "" {
		w.scope.Nonce = rand.Text()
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
	switch {
	case w.request != nil:
		return &w.request.reply
	case w.result != nil:
		return &w.result.reply
	}
	return &noReply
}

var noReply reply
