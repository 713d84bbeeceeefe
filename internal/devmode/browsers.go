package devmode

import (
	"bufio"
	"bytes"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"fmt"
	"html"
	"sync"
	"time"

	"github.com/valyala/fasthttp"
)

// Prefix starts the paths of the script and the stream, after any base path.
const Prefix = "/.weir/"

//go:embed reload.js
var script []byte

// State is what open pages are told.
type State struct {
	Build    string    `json:"build"`  // changes when a page would
	Loaded   bool      `json:"loaded"` // false if the pages are those of an earlier save, or there are none
	Problems []Problem `json:"problems"`
}

// A Problem is an error or a warning, with the lines around it.
type Problem struct {
	Severity string       `json:"severity"`
	Code     string       `json:"code"`
	File     string       `json:"file"`
	Line     int          `json:"line,omitempty"`
	Text     string       `json:"text"`
	Source   []SourceLine `json:"source,omitempty"`
}

// A SourceLine is a line of a file.
type SourceLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// String has the form that editors link to its line.
func (p Problem) String() string {
	text := fmt.Sprintf("%s: %s [%s]", p.Severity, p.Text, p.Code)
	switch {
	case p.Line > 0:
		return fmt.Sprintf("%s:%d: %s", p.File, p.Line, text)
	case p.File != "":
		return p.File + ": " + text
	}
	return text
}

// Browsers keeps open pages in step with a site. It is safe for concurrent use.
type Browsers struct {
	closed chan struct{}
	close  func()

	mu       sync.Mutex
	state    State
	replaced chan struct{} // closed when there is a newer state
}

// NewBrowsers starts with a build of its own, so pages that another process served will reload.
func NewBrowsers() *Browsers {
	b := &Browsers{closed: make(chan struct{}), replaced: make(chan struct{}), state: State{Build: rand.Text()}}
	b.close = sync.OnceFunc(func() { close(b.closed) })
	return b
}

// Close ends the streams, which a server's shutdown would wait for.
func (b *Browsers) Close() { b.close() }

// Refresh makes open pages reload.
func (b *Browsers) Refresh() {
	b.change(func(s *State) { *s = State{Build: rand.Text(), Loaded: true} })
}

// Show puts problems over open pages, in place of any earlier ones.
func (b *Browsers) Show(loaded bool, problems []Problem) {
	b.change(func(s *State) { s.Loaded, s.Problems = loaded, append([]Problem{}, problems...) })
}

func (b *Browsers) change(edit func(*State)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	edit(&b.state)
	close(b.replaced)
	b.replaced = make(chan struct{})
}

func (b *Browsers) current() (_ State, replaced <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.state, b.replaced
}

// Wrap puts the script and the stream in front of a site whose paths start with base, and adds the script to its pages.
func (b *Browsers) Wrap(base string, site fasthttp.RequestHandler) fasthttp.RequestHandler {
	in := injector{base, rand.Text()}
	return func(c *fasthttp.RequestCtx) {
		switch path := c.Path(); {
		case bytes.HasSuffix(path, []byte(Prefix+"reload.js")):
			c.Success("text/javascript; charset=utf-8", script)
			// A page that arrives just before a restart then has the script all the same.
			c.Response.Header.Set(fasthttp.HeaderCacheControl, "max-age=600")
		case bytes.HasSuffix(path, []byte(Prefix+"events")):
			c.SetContentType("text/event-stream")
			c.Response.Header.Set(fasthttp.HeaderCacheControl, "no-store")
			c.SetConnectionClose()
			c.SetBodyStreamWriter(b.stream)
		case !asksForPage(&c.Request.Header):
			site(c)
		default:
			// The state is read before the page is made, so that a save in between causes a reload.
			state, _ := b.current()
			navigates := bytes.Contains(c.Request.Header.Peek(fasthttp.HeaderAccept), []byte("text/html"))
			c.Request.Header.Del(fasthttp.HeaderAcceptEncoding)
			site(c)
			if c.LastTimeoutErrorResponse() == nil { // or else a handler still uses the response
				in.addScript(&c.Response, state.Build, navigates)
			}
		}
	}
}

// heartbeat is how soon a stream notices that its browser has left.
const heartbeat = 10 * time.Second

// stream sends the current state and each later one as server-sent events.
func (b *Browsers) stream(w *bufio.Writer) {
	state, replaced := b.current()
	for fresh := true; ; {
		if fresh {
			text, _ := json.Marshal(state)
			fmt.Fprintf(w, "retry: 100\ndata: %s\n\n", text)
		} else {
			fmt.Fprint(w, ":\n\n")
		}
		if w.Flush() != nil {
			return
		}
		select {
		case <-replaced:
			state, replaced = b.current()
			fresh = true
		case <-time.After(heartbeat):
			fresh = false
		case <-b.closed:
			return
		}
	}
}

// startingPage also asks by itself whether the site is there, since its request for the script may
// fall in the moment when the address passes to the program and nothing answers.
const startingPage = `<!doctype html>
<title>Starting</title>
<p>The site is starting. This page will reload.</p>
<script>
const ask = () => fetch(location, { method: "HEAD" }).then((r) => r.headers.has("Weir-Starting"), () => true)
  .then((starting) => starting ? setTimeout(ask, 500) : location.reload());
ask();
</script>
`

// Placeholder answers while there is no site, with a page for the script to show the problems on.
func (b *Browsers) Placeholder(c *fasthttp.RequestCtx) {
	c.SetContentType("text/html; charset=utf-8")
	state, _ := b.current()
	if len(state.Problems) == 0 {
		c.SetStatusCode(fasthttp.StatusServiceUnavailable)
		c.Response.Header.Set("Weir-Starting", "true")
		fmt.Fprint(c, startingPage)
		return
	}
	c.SetStatusCode(fasthttp.StatusInternalServerError)
	fmt.Fprint(c, "<!doctype html>\n<title>The site does not load</title>\n<body>\n<noscript>")
	for _, problem := range state.Problems {
		fmt.Fprintf(c, "<p>%s</p>\n", html.EscapeString(problem.String()))
	}
	fmt.Fprint(c, "</noscript>\n")
}
