package dev

import (
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/valyala/fasthttp"

	"github.com/weir/weir/internal/devmode"
	"github.com/weir/weir/internal/web"
)

// A front is this process's listener at the site's address. It serves a site's handler or the placeholder.
type front struct {
	addr     string
	browsers *devmode.Browsers
	site     atomic.Pointer[http.Handler]

	placeholder http.Handler
	server      *http.Server
	stopped     chan struct{}
}

func newFront(listener net.Listener) *front {
	f := &front{addr: listener.Addr().String(), browsers: devmode.NewBrowsers(), stopped: make(chan struct{})}
	f.placeholder = web.Handler(&fasthttp.Server{
		Handler:      f.browsers.Wrap("", f.browsers.Placeholder),
		ErrorHandler: func(c *fasthttp.RequestCtx, _ error) { f.browsers.Wrap("", f.browsers.Placeholder)(c) },
	})
	f.server = &http.Server{Handler: f, ReadHeaderTimeout: 10 * time.Second}
	go func() {
		defer close(f.stopped)
		_ = f.server.Serve(listener) // it ends with close
	}()
	return f
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The stream stays outside the site, so that it lasts while one site replaces another.
	if site := f.site.Load(); site != nil && !strings.Contains(r.URL.Path, devmode.Prefix) {
		(*site).ServeHTTP(w, r)
	} else {
		f.placeholder.ServeHTTP(w, r)
	}
}

// close frees the address. A nil front is closed already.
func (f *front) close() {
	if f != nil {
		f.browsers.Close()
		f.server.Close()
		<-f.stopped
	}
}
