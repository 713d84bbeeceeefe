package sitemap

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"
)

// maxInMemory is how much of a build's compressed files stays in memory: some 100,000 URLs.
const maxInMemory = 4 << 20

// A File is one sitemap file, compressed.
type File struct {
	source         io.ReaderAt
	offset, length int64
	size           int // of the text
	hash           uint64
}

// A spool holds the files of one build. Its temporary file goes when no File refers to it any more,
// since a response may still be reading it after the next build.
type spool struct {
	dir              string
	file             *os.File
	inMemory, onDisk int64
}

func (s *spool) keep(compressed []byte) (File, error) {
	f := File{length: int64(len(compressed)), hash: encoded.Hash(compressed)}
	if s.inMemory+f.length <= maxInMemory {
		f.source, s.inMemory = bytes.NewReader(bytes.Clone(compressed)), s.inMemory+f.length
		return f, nil
	}
	if s.file == nil {
		file, err := os.CreateTemp(s.dir, ".weir-sitemap-")
		if err != nil {
			return f, fmt.Errorf("a sitemap this large needs a temporary file: %w", err)
		}
		// Where an open file can be removed, not even a crash leaves it behind.
		removed := os.Remove(file.Name()) == nil
		runtime.AddCleanup(s, func(file *os.File) {
			if file.Close(); !removed {
				os.Remove(file.Name())
			}
		}, file)
		s.file = file
	}
	_, err := s.file.WriteAt(compressed, s.onDisk)
	f.source, f.offset, s.onDisk = s, s.onDisk, s.onDisk+f.length
	return f, err
}

// ReadAt implements io.ReaderAt.
func (s *spool) ReadAt(p []byte, offset int64) (int, error) {
	defer runtime.KeepAlive(s)
	return s.file.ReadAt(p, offset)
}

// ErrBusy means that a sitemap cannot be sent now, and that the client should ask again.
var ErrBusy = errors.New("sitemap: busy")

// A client that takes no gzip costs thirty times the work. Such clients share a pace, about a tenth
// of a core, and only so many are served at once.
const (
	inflatedPerSecond = 128 << 20
	inflatedBurst     = 1 << 20
	maxInflating      = 8
)

// Send answers a request with one of the cache's files.
func (c *Cache) Send(ctx *fasthttp.RequestCtx, f File) error {
	encoding := encoded.Identity
	if encoded.Accepts(&ctx.Request.Header).Has(encoded.Gzip) {
		encoding = encoded.Gzip
	}
	h := &ctx.Response.Header
	h.SetContentType("application/xml; charset=utf-8")
	encoded.AddVary(h, []byte(fasthttp.HeaderAcceptEncoding))
	if encoded.Fresh(ctx, encoded.AppendETag(nil, f.hash, encoding)) {
		return nil
	}
	compressed := io.NewSectionReader(f.source, f.offset, f.length)
	if encoding == encoded.Gzip {
		h.SetContentEncoding("gzip")
		ctx.SetBodyStream(compressed, int(f.length))
		return nil
	}
	text, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	if f.size <= inflatedBurst/16 {
		ctx.SetBodyStream(text, f.size) // it costs no more than a page
		return nil
	}
	if !c.inflating.TryAcquire(1) {
		h.Del(fasthttp.HeaderETag)
		return ErrBusy
	}
	ctx.SetBodyStream(&pacedReader{text, c.pace, sync.OnceFunc(func() { c.inflating.Release(1) })}, f.size)
	return nil
}

type pacedReader struct {
	text io.Reader
	pace *rate.Limiter
	done func()
}

func (r *pacedReader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p[:min(len(p), inflatedBurst)])
	_ = r.pace.WaitN(context.Background(), n) // it fails only for more than the burst
	return n, err
}

func (r *pacedReader) Close() error {
	r.done()
	return nil
}
