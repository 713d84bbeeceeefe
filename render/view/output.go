package view

import "sync"

// maxPooled bounds the page buffer that an idle Output keeps.
const maxPooled = 4 << 20

// An Output holds one rendered page. The zero value is ready; [NewOutput] reuses memory.
type Output struct{ frame frame }

var outputs = sync.Pool{New: func() any { return new(Output) }}

// NewOutput returns an empty Output from a pool.
func NewOutput() *Output { return outputs.Get().(*Output) }

// Release gives o back to the pool. Neither o nor its Bytes may be used afterwards.
func (o *Output) Release() {
	o.reset()
	if cap(o.frame.page.Bytes)+cap(o.frame.arena)+cap(o.frame.env.keys)+cap(o.frame.env.path) <= maxPooled {
		outputs.Put(o)
	}
}

func (o *Output) reset() {
	o.frame.page.Reset(nil)
	o.frame.env.report = report{keys: o.frame.env.keys[:0]}
}

// Len returns the size of the plain page.
func (o *Output) Len() int { return len(o.frame.page.Bytes) }

// Bytes returns the plain page, which is valid until the next Render or Release and must not be changed.
// Fiber's Send keeps its argument past the handler, so use Fiber's Write.
func (o *Output) Bytes() []byte { return o.frame.page.Bytes }

// Timed reports whether the page may go stale as time passes. [Info] cannot
// tell, since any message that takes a time may show it as "an hour ago".
func (o *Output) Timed() bool { return o.frame.env.timed }

// AppendTo appends the plain page to dst.
func (o *Output) AppendTo(dst []byte) []byte { return append(dst, o.frame.page.Bytes...) }

// AppendGzip appends the page to dst in gzip. The view's static text is compressed once, not per page.
func (o *Output) AppendGzip(dst []byte) []byte { return o.frame.page.AppendGzip(dst) }
