package static

import (
	"bytes"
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
	folder, err := Load(Config{Files: files, Compressor: encoded.NewCompressor()})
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
		for header, want := range map[string]int{"If-None-Match": http.StatusNotModified, "If-Range": http.StatusPartialContent} {
			if got := get(t, folder, name, "Range", "bytes=2-5", header, etag).StatusCode(); got != want {
				t.Errorf("%s with %s: status %d, want %d", name, header, got, want)
			}
		}
		for _, other := range []string{`"0"`, "W/" + etag, "Mon, 08 Mar 2027 00:00:00 GMT"} {
			if got := get(t, folder, name, "Range", "bytes=2-5", "If-Range", other).StatusCode(); got != http.StatusOK {
				t.Errorf("%s with If-Range %s: status %d", name, other, got)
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

func TestTextIsCompressedForTheFirstRequest(t *testing.T) {
	files := fstest.MapFS{
		"site.css":  {Data: bytes.Repeat([]byte("h1 { color: teal }\n"), 50)},
		"bundle.js": {Data: make([]byte, maxFileInMemory+1)},
	}
	for name, file := range files {
		for accepted, want := range map[string]string{"gzip, br": "gzip", "br": "br"} {
			res := get(t, load(t, files), name, "Accept-Encoding", accepted)
			plain, err := res.BodyUncompressed()
			if got := string(res.Header.ContentEncoding()); got != want || err != nil || !bytes.Equal(plain, file.Data) {
				t.Errorf("%s for %s: encoding %q, error %v", name, accepted, got, err)
			}
		}
	}
}

func TestUnchangedFilesAreShared(t *testing.T) {
	files := fstest.MapFS{"a.css": {Data: []byte("a {}")}, "b.css": {Data: []byte("b {}")}}
	before := load(t, files)
	files["b.css"] = &fstest.MapFile{Data: []byte("i {}")} // of the same size and date
	after, err := Load(Config{Files: files, Compressor: encoded.NewCompressor(), Previous: before})
	if err != nil {
		t.Fatal(err)
	}
	if after.Find("/a.css") != before.Find("/a.css") || string(get(t, after, "b.css").Body()) != "i {}" {
		t.Error("a.css was loaded again, or b.css was not")
	}
}

func TestHashedNames(t *testing.T) {
	for _, name := range strings.Fields(`main-BxK3p_Wm.js assets/index-DiwrgTda.css chunk-5QXJ2ZTB.js chunk-QWHXZTBM.js index-D-x9aB_c.js
		main.3f2a9c1b.js 453.8ab44547.chunk.js main-a1b2c3d4.js logo.6ce24c58023cc2f8fd88fe9d219db6c6.svg main-C8sN2kqL.js.map main-Ab12Cd34.js`) {
		if !hasHash(name) {
			t.Errorf("%s has a hash", name)
		}
	}
	for _, name := range strings.Fields(`site.css site-20270104.css logo-original.png photo-1920x1080.jpg jquery-3.7.1.min.js app-bundle02.js
		jquery.scrollTo.js theme-DarkMode.css Roboto-SemiBold.woff2 IMG-DSC01234.jpg polyfill-es2015v2.js wall-facade01.jpg lib-parseXML.js
		ui-date-box.js app-Settings.js`) {
		if hasHash(name) {
			t.Errorf("%s has no hash", name)
		}
	}
}

func TestAModuleHasOneAddress(t *testing.T) {
	folder := load(t, fstest.MapFS{
		"js/main-BxK3p_Wm.js":  {Data: []byte(`import("./chunk-5QXJ2ZTB.js")`)},
		"js/chunk-5QXJ2ZTB.js": {Data: []byte(`import{a}from"./main-BxK3p_Wm.js";import '../shared.js'`)},
		"shared.js":            {},
		"alone.js":             {},
	})
	const forGood = "max-age=31536000, immutable"
	for name, want := range map[string]struct {
		fingerprinted bool
		control       string
	}{
		"js/main-BxK3p_Wm.js": {false, forGood}, "js/chunk-5QXJ2ZTB.js": {false, forGood}, "shared.js": {false, "no-cache"}, "alone.js": {true, forGood},
	} {
		address, _ := folder.URL(name)
		control := string(get(t, folder, name).Header.Peek("Cache-Control"))
		if strings.Contains(address, "?") != want.fingerprinted || control != want.control {
			t.Errorf("%s has the address %s and Cache-Control %q", name, address, control)
		}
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
