package static

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"

	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/route"
	"github.com/valyala/fasthttp"
	"github.com/zeebo/xxh3"
)

// File is one static file.
type File struct {
	Path string // percent-encoded, under /static

	fsys        fs.FS
	name        string
	contentType string
	fingerprint string        // the query that names this version
	body        *encoded.Body // nil if the file is read for each request
	sum         uint64        // of the content, if it is read for each request and its date tells nothing
	compressor  *encoded.Compressor
}

func loadFile(fsys fs.FS, name string, room int64, compressor *encoded.Compressor) (*File, error) {
	f := &File{
		Path: string(route.AppendEncoded([]byte(prefix), name)), fsys: fsys, name: name,
		contentType: contentType(name),
	}
	info, err := fs.Stat(fsys, name)
	if err != nil {
		return nil, err
	}
	if info.Size() > room {
		// Embedded files have no date, and reproducible builds give all files the first second of 1970.
		if info.ModTime().Unix() <= 1 {
			f.sum, err = checksum(fsys, name)
		}
		f.fingerprint = fingerprint(f.version(info))
		return f, err
	}
	content, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	f.body = encoded.NewBody(content, nil)
	f.fingerprint = fingerprint(f.body.Hash())
	if compressible(f.contentType) {
		f.compressor = compressor
		compressor.Add(f.body)
	}
	return f, nil
}

func checksum(fsys fs.FS, name string) (uint64, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	digest := xxh3.New()
	_, err = io.Copy(digest, file)
	return digest.Sum64(), err
}

func (f *File) version(info fs.FileInfo) uint64 {
	return encoded.Hash(fmt.Append(nil, info.Size(), info.ModTime().UnixNano(), f.sum))
}

func fingerprint(hash uint64) string { return fmt.Sprintf("v=%012x", hash>>16) }

func (f *File) bytesInMemory() int64 {
	if f.body == nil {
		return 0
	}
	return int64(len(f.body.Plain()))
}

// Send answers a GET or HEAD request, conditional or for one range.
func (f *File) Send(ctx *fasthttp.RequestCtx) error {
	if f.body == nil {
		return f.sendFromFolder(ctx)
	}
	plain := f.body.Plain()
	f.setHeaders(ctx, f.fingerprint)
	if wantsRange(ctx) {
		if encoded.Fresh(ctx, encoded.AppendETag(nil, f.body.Hash(), encoded.Identity)) {
			return nil
		}
		return stream(ctx, bytes.NewReader(plain), io.NopCloser(nil), int64(len(plain)))
	}
	if f.compressor != nil {
		f.compressor.Add(f.body)
	}
	f.body.Send(ctx, encoded.Accepts(&ctx.Request.Header))
	return nil
}

func (f *File) sendFromFolder(ctx *fasthttp.RequestCtx) error {
	info, err := fs.Lstat(f.fsys, f.name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return fs.ErrNotExist
	}
	f.setHeaders(ctx, fingerprint(f.version(info)))
	if encoded.Fresh(ctx, encoded.AppendETag(nil, f.version(info), encoded.Identity)) {
		return nil
	}
	file, err := f.fsys.Open(f.name)
	if err != nil {
		return err
	}
	return stream(ctx, file, file, info.Size())
}

// setHeaders lets clients keep the file for good only if the URL names the version that they get:
// during a rolling deploy a page may come from a server with other files.
func (f *File) setHeaders(ctx *fasthttp.RequestCtx, fingerprint string) {
	h := &ctx.Response.Header
	h.SetContentType(f.contentType)
	h.Set(fasthttp.HeaderAcceptRanges, "bytes")
	switch {
	case len(h.Peek(fasthttp.HeaderCacheControl)) > 0: // the user's middleware has decided
	case string(ctx.URI().QueryString()) == fingerprint:
		h.Set(fasthttp.HeaderCacheControl, "max-age=31536000, immutable")
	default:
		h.Set(fasthttp.HeaderCacheControl, "no-cache")
	}
}

// wantsRange reports whether the request asks for one range. If-Range needs a strong validator,
// which we do not give, so such a request gets the whole file.
func wantsRange(ctx *fasthttp.RequestCtx) bool {
	spec := ctx.Request.Header.Peek(fasthttp.HeaderRange)
	return bytes.HasPrefix(spec, []byte("bytes=")) && !bytes.ContainsRune(spec, ',') &&
		len(ctx.Request.Header.Peek(fasthttp.HeaderIfRange)) == 0
}

// stream sends content, or the range of it that the request asks for, and then closes closer.
func stream(ctx *fasthttp.RequestCtx, content io.Reader, closer io.Closer, size int64) error {
	if seeker, ok := content.(io.Seeker); ok && wantsRange(ctx) {
		first, last, err := fasthttp.ParseByteRange(ctx.Request.Header.Peek(fasthttp.HeaderRange), int(size))
		if err != nil {
			ctx.Response.Header.Set(fasthttp.HeaderContentRange, fmt.Sprint("bytes */", size))
			ctx.Response.Header.Set(fasthttp.HeaderCacheControl, "no-store") // or a proxy may keep it in place of the file
			ctx.SetStatusCode(http.StatusRequestedRangeNotSatisfiable)
			return closer.Close()
		}
		if _, err := seeker.Seek(int64(first), io.SeekStart); err != nil {
			closer.Close()
			return err
		}
		ctx.Response.Header.SetContentRange(first, last, int(size))
		ctx.SetStatusCode(http.StatusPartialContent)
		size = int64(last - first + 1)
	}
	ctx.SetBodyStream(struct {
		io.Reader
		io.Closer
	}{io.LimitReader(content, size), closer}, int(size))
	return nil
}
