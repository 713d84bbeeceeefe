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

// File is one static file. It never changes, so the folders of several releases can share it.
type File struct {
	Path string // percent-encoded, under /static

	fsys        fs.FS
	name        string
	contentType string
	fingerprint string        // the query that names this version
	hashed      bool          // the name itself names this version
	imports     []string      // the names of the modules that it imports
	body        *encoded.Body // nil if the file is read for each request
	sum         uint64        // of the content, if it is read for each request and its date tells nothing
	compressor  *encoded.Compressor
}

// loadFile holds the file in memory if it fits into room. It returns previous if that still has its content.
func loadFile(config Config, name string, room int64, previous *File) (*File, error) {
	fsys := config.Files
	f := &File{
		Path: string(route.AppendEncoded([]byte(prefix), name)), fsys: fsys, name: name,
		contentType: contentType(name), hashed: hasHash(name),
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
	if previous != nil && previous.body != nil && previous.bytesInMemory() == info.Size() {
		if sum, err := checksum(fsys, name); err != nil || sum == previous.body.Hash() {
			return previous, err
		}
	}
	content, err := fs.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	f.body, f.imports = encoded.NewFileBody(content), importsOf(name, content)
	f.fingerprint = fingerprint(f.body.Hash())
	if compressible(f.contentType) {
		f.compressor = config.Compressor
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
	if wantsRange(ctx, f.body.Hash()) {
		if encoded.Fresh(ctx, encoded.StrongETag(f.body.Hash())) {
			return nil
		}
		return stream(ctx, bytes.NewReader(plain), io.NopCloser(nil), int64(len(plain)), true)
	}
	accepted := encoded.Accepts(&ctx.Request.Header)
	if f.compressor != nil {
		f.body.CompressNow(accepted)
		f.compressor.Add(f.body)
	}
	f.body.Send(ctx, accepted)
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
	if encoded.Fresh(ctx, encoded.StrongETag(f.version(info))) {
		return nil
	}
	file, err := f.fsys.Open(f.name)
	if err != nil {
		return err
	}
	return stream(ctx, file, file, info.Size(), wantsRange(ctx, f.version(info)))
}

// setHeaders lets clients keep the file for good only if the URL names the version that they get:
// during a rolling deploy a page may come from a server with other files.
func (f *File) setHeaders(ctx *fasthttp.RequestCtx, fingerprint string) {
	h := &ctx.Response.Header
	h.SetContentType(f.contentType)
	h.Set(fasthttp.HeaderAcceptRanges, "bytes")
	switch {
	case len(h.Peek(fasthttp.HeaderCacheControl)) > 0: // the user's middleware has decided
	case f.hashed || string(ctx.URI().QueryString()) == fingerprint:
		h.Set(fasthttp.HeaderCacheControl, "max-age=31536000, immutable")
	default:
		h.Set(fasthttp.HeaderCacheControl, "no-cache")
	}
}

// wantsRange reports whether the request asks for one range of this version. A client that began
// with another version, or with a compressed one, has to get the whole file.
func wantsRange(ctx *fasthttp.RequestCtx, version uint64) bool {
	spec := ctx.Request.Header.Peek(fasthttp.HeaderRange)
	if !bytes.HasPrefix(spec, []byte("bytes=")) || bytes.ContainsRune(spec, ',') {
		return false
	}
	held := ctx.Request.Header.Peek(fasthttp.HeaderIfRange)
	return len(held) == 0 || bytes.Equal(held, encoded.StrongETag(version))
}

// stream sends content, or the range of it that the request asks for, and then closes closer.
func stream(ctx *fasthttp.RequestCtx, content io.Reader, closer io.Closer, size int64, ranged bool) error {
	if seeker, ok := content.(io.Seeker); ok && ranged {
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
