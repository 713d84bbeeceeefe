package app

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/render/view"
)

// result is what a cached loader gave. Any visitor may get it, and it never changes.
type result struct {
	data any
	reply
	*inputs
}

// inputs are what a result or a page was made from, besides its key. It is current for as long as they are.
type inputs struct {
	release  uint64
	messages view.Messages
	shared   []*sharedEntry
	// anyEdit is set if any message may have gone into it. It is then current while the count of edits is editsSeen.
	anyEdit   *catalogUse
	editsSeen uint64
	// verdict is the generation of the table that messages were last compared with, times two, and
	// plus one if they were the same.
	verdict atomic.Uint64
}

// catalogUse counts the times that the program has taken messages past a request, from Site.Catalog or
// Site.Render, and the edits. Nothing tells who took which. So whatever was made for a cache while the
// first count rose is taken to depend on every message.
type catalogUse struct{ reads, edits atomic.Uint64 }

func (u *catalogUse) noteRead() { u.reads.Add(1) }
func (u *catalogUse) noteEdit() { u.edits.Add(1) }

// inputs returns what an isolated request has used so far, with these messages.
func (r *Request) inputs(messages view.Messages) *inputs {
	in := &inputs{release: r.release.Number, messages: messages, shared: slices.Clone(r.reads.shared)}
	if use := &r.site.catalogUse; use.reads.Load() != r.reads.catalogReads {
		in.anyEdit, in.editsSeen = use, r.reads.catalogEdits
	}
	in.verdict.Store(r.table.Generation()<<1 | 1)
	return in
}

func (in *inputs) current(live *liveRelease, table *i18n.Table) bool {
	if in.release != live.Number || in.anyEdit != nil && in.anyEdit.edits.Load() != in.editsSeen {
		return false
	}
	verdict := in.verdict.Load()
	if verdict>>1 != table.Generation() {
		if verdict = table.Generation() << 1; in.messages.Same(table) {
			verdict |= 1
		}
		in.verdict.Store(verdict)
	}
	for _, e := range in.shared {
		if !e.Fresh() || !e.Value.current(live, table) {
			return false
		}
	}
	return verdict&1 == 1
}

// purged reports whether shared data that went into the result or the page has been purged.
func (in *inputs) purged() bool {
	return slices.ContainsFunc(in.shared, func(e *sharedEntry) bool { return e.Purged() || e.Value.purged() })
}

// loaderReads notes what a cached loader reads, so that only a change to one of those runs it again.
type loaderReads struct {
	messages map[[2]string]bool // by context and key
	shared   []*sharedEntry
	// The counts of catalogUse when the loader began.
	catalogReads, catalogEdits uint64
}

func (r *loaderReads) noteMessage(context, key string) {
	if r.messages == nil {
		r.messages = map[[2]string]bool{}
	}
	r.messages[[2]string{context, key}] = true
}

// newIsolatedRequest returns the request of a cached loader, which knows only what its cache's key holds.
func (d *destination) newIsolatedRequest(s *Site, table *i18n.Table, query string) *Request {
	r := d.newRequest(s, table)
	r.query, r.reads = query, &loaderReads{catalogReads: s.catalogUse.reads.Load(), catalogEdits: s.catalogUse.edits.Load()}
	return r
}

// result ends an isolated request whose loader has returned data.
func (r *Request) result(data any) *result {
	kept := r.reply
	kept.header, kept.tags = kept.header.Clone(), slices.Clip(kept.tags)
	messages := view.MessagesOf(r.table, maps.Keys(r.reads.messages))
	return &result{data: data, reply: kept, inputs: r.inputs(messages)}
}

// withoutVisitor returns a context that ends with ctx, and has the values of base in place of the visitor's.
func withoutVisitor(ctx, base context.Context) context.Context { return valuesOf{ctx, base} }

type valuesOf struct {
	context.Context
	values context.Context
}

func (c valuesOf) Value(key any) any { return c.values.Value(key) }

// isAnswer reports whether a loader's error says what the visitor is to get, and is not a failure.
func isAnswer(err error) bool {
	_, redirects := errors.AsType[*redirection](err)
	plain, ok := errors.AsType[*fiber.Error](err)
	return redirects || errors.Is(err, ErrNotFound) || ok && plain.Code < fiber.StatusInternalServerError
}
