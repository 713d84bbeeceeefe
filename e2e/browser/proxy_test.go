package browser

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
)

// A deployment is two servers on PostgreSQL and Redis, with a stand-in model. A TLS proxy gives each
// request for the admin listener to the next of them, unless a test has it misbehave.
type deployment struct {
	*server
	peer *server
	url  string

	turn   atomic.Int32
	faults sync.Map // a fault by "METHOD /path", or by "" for every request
}

// A fault handles a request in the proxy's place. pass has a server answer it.
type fault func(w http.ResponseWriter, r *http.Request, pass func(http.ResponseWriter))

func newDeployment(t *testing.T) *deployment {
	t.Helper()
	model := testenv.Model(t, func(_ http.ResponseWriter, source string) string { return strings.Replace(source, "Tea", "Té", 1) })
	d, database := &deployment{}, testenv.Postgres(t)
	d.server, d.peer = newPair(t, func(c *app.Config) {
		c.Database, c.MachineURL, c.MachineModel, c.MachineKey = database, model.URL, testenv.ModelName, testenv.ModelKey
	})
	proxy := httptest.NewUnstartedServer(d)
	proxy.EnableHTTP2 = true
	proxy.StartTLS()
	t.Cleanup(proxy.Close)
	d.url = proxy.URL
	return d
}

func (d *deployment) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // a server refuses what is cut short
	proxy := &httputil.ReverseProxy{
		Rewrite: func(p *httputil.ProxyRequest) {
			to := d.server
			if d.turn.Add(1)%2 == 0 && r.URL.Path != "/api/stats" { // a dashboard charts one server
				to = d.peer
			}
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.Body = "http", to.AdminAddr(), io.NopCloser(bytes.NewReader(body))
			p.SetXForwarded()
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) },
	}
	pass := func(w http.ResponseWriter) { proxy.ServeHTTP(w, r) }
	for _, name := range []string{r.Method + " " + r.URL.Path, ""} {
		if f, ok := d.faults.Load(name); ok {
			f.(fault)(w, r, pass)
			return
		}
	}
	pass(w)
}

// inject applies a fault to a request such as "PUT /api/messages" until mend is called.
func (d *deployment) inject(request string, f fault) (mend func()) {
	d.faults.Store(request, f)
	return func() { d.faults.Delete(request) }
}

// hold keeps such requests waiting, and lets them through once release is called.
func (d *deployment) hold(request string) (release func()) {
	released := make(chan struct{})
	mend := d.inject(request, func(w http.ResponseWriter, r *http.Request, pass func(http.ResponseWriter)) {
		select {
		case <-released:
			pass(w)
		case <-r.Context().Done():
		}
	})
	return sync.OnceFunc(func() { mend(); close(released) })
}

func failed(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) {
	w.WriteHeader(http.StatusBadGateway)
}

func answerLost(w http.ResponseWriter, _ *http.Request, pass func(http.ResponseWriter)) {
	pass(httptest.NewRecorder())
	w.WriteHeader(http.StatusGatewayTimeout)
}

// doubled sends the request to both servers at once.
func doubled(w http.ResponseWriter, _ *http.Request, pass func(http.ResponseWriter)) {
	var copies sync.WaitGroup
	copies.Go(func() { pass(httptest.NewRecorder()) })
	pass(w)
	copies.Wait()
}

// enter opens the interface through the proxy, as the owner.
func (d *deployment) enter(b *tab) *tab {
	b.t.Helper()
	b.open(d.url)
	b.keepToasts()
	b.signInWith(ownerToken)
	return b
}

func (b *tab) signInWith(token string) {
	b.t.Helper()
	b.fill("input[type=password]", token)
	b.press(kb.Enter)
	b.sees("nav", "")
}

func (b *tab) switchTo(token string) {
	b.t.Helper()
	b.click("button[aria-label='Sign out']", "")
	b.signInWith(token)
}

// edit opens a message, and waits until it can be typed in.
func (b *tab) edit(locale, key string) {
	b.t.Helper()
	eval[any](b, `document.querySelector('.panel')?.remove()`)
	b.goTo("messages?locale=" + locale + "&search=" + key + "&key=" + key)
	b.sees(".panel h2", key)
	b.focusIsOn(".box", "")
}

// boxSays waits until the focused box holds exactly this text.
func (b *tab) boxSays(text string) {
	b.t.Helper()
	b.until(js(`document.activeElement.matches('.box') && document.activeElement.textContent === %s`, text))
}

func (b *tab) stateIs(state string) {
	b.t.Helper()
	b.sees(".panel[data-state="+state+"]", "")
}

// TestADeployment shares one deployment and one tab of each browser among all that needs them, since starting those is most of the cost.
func TestADeployment(t *testing.T) {
	t.Parallel()
	d := newDeployment(t)
	t.Run("Chromium", func(t *testing.T) {
		b := newTab(t)
		for _, status := range []string{"401", "412", "502", "504"} {
			b.expectError(status)
		}
		d.enter(b)
		d.typing(b)
		d.composing(b)
		d.slips(b)
		d.saving(b)
		d.inPlace(b)
		d.newLanguage(b, "es")
		d.outages(b)
		d.sessions(b)
	})
	t.Run("Firefox", func(t *testing.T) {
		b := d.enter(newFirefoxTab(t))
		d.typing(b)
		d.inPlace(b)
		d.newLanguage(b, "it")
	})
}
