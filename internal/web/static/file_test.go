package static

import (
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/weir/weir/internal/web/encoded"
	"github.com/valyala/fasthttp"
)

func load(t *testing.T, files fstest.MapFS) *Folder {
	t.Helper()
	folder, err := Load(files, encoded.NewCompressor(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// get asks for a file by its fingerprinted address. headers are names and values.
func get(t *testing.T, folder *Folder, name string, headers ...string) *fasthttp.Response {
	t.Helper()
	address, err := folder.URL(name)
	if err != nil {
		t.Fatal(err)
	}
	conn, _ := net.Pipe() // for the write deadline
	defer conn.Close()
	var ctx fasthttp.RequestCtx
	ctx.Init2(conn, nil, false)
	ctx.Request.SetRequestURI(address)
	for i := 0; i < len(headers); i += 2 {
		ctx.Request.Header.Set(headers[i], headers[i+1])
	}
	path, _, _ := strings.Cut(address, "?")
	if err := folder.Find(path).Send(&ctx); err != nil {
		t.Fatal(err)
	}
	return &ctx.Response
}

// inMemoryAndNot has a file of each kind.
func inMemoryAndNot() fstest.MapFS {
	return fstest.MapFS{
		"small.bin": {Data: []byte("0123456789")},
		"large.bin": {Data: make([]byte, maxFileInMemory+1), ModTime: time.Unix(1e9, 0)},
	}
}

func TestARefusedRangeIsNotCached(t *testing.T) {
	files := inMemoryAndNot()
	folder := load(t, files)
	for name := range files {
		res := get(t, folder, name, "Range", "bytes=9000000-")
		if got := string(res.Header.Peek("Cache-Control")); res.StatusCode() != http.StatusRequestedRangeNotSatisfiable || got != "no-store" {
			t.Errorf("%s: status %d, Cache-Control %q", name, res.StatusCode(), got)
		}
	}
}

func TestRangesAreConditional(t *testing.T) {
	files := inMemoryAndNot()
	folder := load(t, files)
	for name := range files {
		etag := string(get(t, folder, name).Header.Peek("ETag"))
		if got := string(get(t, folder, name, "Range", "bytes=2-5").Header.Peek("ETag")); got != etag {
			t.Errorf("%s: a part has the tag %q, and the whole %q", name, got, etag)
		}
		for header, want := range map[string]int{"If-None-Match": http.StatusNotModified, "If-Range": http.StatusOK} {
			if got := get(t, folder, name, "Range", "bytes=2-5", header, etag).StatusCode(); got != want {
				t.Errorf("%s with %s: status %d, want %d", name, header, got, want)
			}
		}
	}
}

func TestAFileThatChangesIsNotKeptUnderItsOldAddress(t *testing.T) {
	files := inMemoryAndNot()
	folder := load(t, files)
	files["large.bin"] = &fstest.MapFile{Data: []byte("new"), ModTime: time.Unix(2e9, 0)}
	res := get(t, folder, "large.bin")
	if got := string(res.Header.Peek("Cache-Control")); string(res.Body()) != "new" || got != "no-cache" {
		t.Errorf("%d bytes, Cache-Control %q", len(res.Body()), got)
	}
}

func TestContentTypes(t *testing.T) {
	for name, want := range map[string]string{
		"a.TTF": "font/ttf", "a.woff2": "font/woff2", "a.js.map": "application/json", "a.png": "image/png", "LICENSE": "application/octet-stream",
	} {
		if got := string(get(t, load(t, fstest.MapFS{name: {}}), name).Header.ContentType()); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}
