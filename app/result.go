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
	// verdict is the generation of the table that messages were last compared with, times two, and
	// plus one if they were the same.
	verdict atomic.Uint64
}

func newInputs(live *liveRelease, table *i18n.Table, messages view.Messages, shared []*sharedEntry) *inputs {
	in := &inputs{release: live.Number, messages: messages, shared: slices.Clone(shared)}
	in.verdict.Store(table.Generation()<<1 | 1)
	return in
}

func (in *inputs) current(live *liveRelease, table *i18n.Table) bool {
	if in.release != live.Number {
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
	r.query, r.reads = query, &loaderReads{}
	return r
}

// result ends an isolated request whose loader has returned data.
func (r *Request) result(data any) *result {
	kept := r.reply
	kept.header, kept.tags = kept.header.Clone(), slices.Clip(kept.tags)
	messages := view.MessagesOf(r.table, maps.Keys(r.reads.messages))
	return &result{data: data, reply: kept, inputs: newInputs(r.release, r.table, messages, r.reads.shared)}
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
