package dev

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
)

//go:embed reload.js
var script []byte

// A front is what the browser talks to.
type front struct {
	state     atomic.Pointer[state]
	transport *http.Transport
}

// A state is the outcome of one attempt to load the site.
type state struct {
	Build    string  `json:"build"`  // changes when a page would
	Loaded   bool    `json:"loaded"` // false if the pages are those of an earlier attempt, or there are none
	Problems []fault `json:"problems"`

	addr     string        // of the running site, if any
	replaced chan struct{} // closed when there is a newer state
}

func newFront() *front {
	f := &front{transport: &http.Transport{}}
	f.state.Store(&state{Build: rand.Text(), replaced: make(chan struct{})})
	return f
}

func (f *front) close() { f.transport.CloseIdleConnections() }

// publish tells every open page of an attempt.
func (f *front) publish(addr string, loaded bool, problems []fault) {
	old := f.state.Load()
	next := &state{Build: old.Build, Loaded: loaded, Problems: problems, addr: addr, replaced: make(chan struct{})}
	if loaded {
		next.Build = rand.Text()
	}
	f.state.Store(next)
	close(old.replaced)
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// The state is read before the page is made, so that a save in between causes a reload.
	switch now := f.state.Load(); {
	case r.URL.Path == "/.weir/reload.js":
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		_, _ = w.Write(script)
	case r.URL.Path == "/.weir/events":
		f.stream(w, r)
	case now.addr == "":
		now.serveBlank(w)
	default:
		f.proxy(now).ServeHTTP(w, r)
	}
}

// stream sends the current state and each later one as server-sent events.
func (f *front) stream(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store")
	for {
		now := f.state.Load()
		text, _ := json.Marshal(now)
		fmt.Fprintf(w, "retry: 500\ndata: %s\n\n", text)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-now.replaced:
		case <-r.Context().Done():
			return
		}
	}
}

func (f *front) proxy(now *state) *httputil.ReverseProxy {
	return &httputil.ReverseProxy{
		Transport: f.transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: now.addr})
			r.Out.Host = r.In.Host
			r.Out.Header.Del("Accept-Encoding")
		},
		ModifyResponse: now.addScript,
		ErrorHandler:   func(w http.ResponseWriter, _ *http.Request, _ error) { now.serveBlank(w) },
	}
}

func (s *state) scriptTag() string {
	return `<script src="/.weir/reload.js" data-build="` + s.Build + `"></script>` + "\n"
}

func (s *state) addScript(response *http.Response) error {
	if response.Request.Method == http.MethodHead || response.StatusCode == http.StatusPartialContent ||
		!strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		return nil
	}
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	page = append(page, s.scriptTag()...)
	response.Body = io.NopCloser(bytes.NewReader(page))
	response.Header.Set("Content-Length", strconv.Itoa(len(page)))
	// A stored page would come back with an old build's tag, and reload for ever.
	response.Header.Set("Cache-Control", "no-store")
	response.Header.Del("ETag")
	return err
}

// serveBlank answers when there is no site, with a page for the script to show the errors on.
func (s *state) serveBlank(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusInternalServerError)
	fmt.Fprint(w, "<!doctype html>\n<title>The site does not load</title>\n<body>\n<noscript>")
	for _, problem := range s.Problems {
		fmt.Fprintf(w, "<p>%s</p>\n", html.EscapeString(problem.String()))
	}
	fmt.Fprint(w, "</noscript>\n", s.scriptTag())
}
