package browser

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/weir/weir/internal/testenv"
)

// patience bounds every wait. It is long because it must only ever catch a failure.
var patience = 2 * time.Minute

func init() { flag.DurationVar(&patience, "patience", patience, "how long a test waits for the page") }

// chromium is one browser for all tests, started by the first that needs it.
var chromium struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.stop != nil {
		chromium.stop()
	}
}

// extraRenderers are the features for which Chromium starts processes with each window that no test uses.
const extraRenderers = "SpareRendererForSitePerProcess,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup"

func launch(path string) {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.IgnoreCertErrors, chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP shop.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// A preview then shares its tab's process, and so its console. It is sandboxed all the same.
		chromedp.Flag("disable-features", "Translate,IsolateSandboxedIframes,"+extraRenderers),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, cancel := chromedp.NewContext(allocator)
	chromium.ctx, chromium.err = ctx, chromedp.Do(ctx)
	chromium.stop = func() { cancel(); release() }
}

// A tab is a window with its own cookies. Any error on its console fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context // in Chromium, the tab's for chromedp
	driver

	mu       sync.Mutex
	expected []string
}

// A driver is the few things that a test can have either browser do.
type driver interface {
	navigate(ctx context.Context, url string) error
	evaluate(ctx context.Context, script string) (json.RawMessage, error)
	clickAt(ctx context.Context, x, y float64) error
	sendKeys(ctx context.Context, keys string, modifiers ...chromedp.Modifier) error
	insertText(ctx context.Context, text string) error
}

// devTools drives Chromium.
type devTools struct{}

func (devTools) navigate(ctx context.Context, url string) error {
	return chromedp.Do(ctx, chromedp.Navigate(url))
}

func (devTools) evaluate(ctx context.Context, script string) (json.RawMessage, error) {
	value, err := chromedp.Run(ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	return must(json.Marshal(value)), err
}

func (devTools) clickAt(ctx context.Context, x, y float64) error {
	return chromedp.Do(ctx, chromedp.MouseClickXY(x, y))
}

func (devTools) sendKeys(ctx context.Context, keys string, modifiers ...chromedp.Modifier) error {
	return chromedp.Do(ctx, chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

func (devTools) insertText(ctx context.Context, text string) error {
	return chromedp.Do(ctx, command(input.InsertText, input.InsertTextParams{Text: text}))
}

// drive fails the test if a step of the driver does.
func (b *tab) drive(step func(context.Context) error) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := step(ctx); err != nil {
		b.t.Fatal(err)
	}
}

// step runs a subtest in this tab.
func (b *tab) step(name string, run func()) {
	parent := b.t
	defer func() { b.t = parent }()
	parent.Run(name, func(t *testing.T) {
		b.t = t
		run()
	})
}

// newWindow opens a window with its own cookies, which closes with the test.
func newWindow(t *testing.T) context.Context {
	t.Helper()
	path := testenv.Program(t, "chromium")
	chromium.once.Do(func() { launch(path) })
	if chromium.err != nil {
		t.Fatal(chromium.err)
	}
	ctx, cancel := chromedp.NewContext(chromium.ctx, chromedp.WithNewBrowserContext())
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

func newTab(t *testing.T) *tab {
	t.Helper()
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait) // once the window has closed
	ctx := newWindow(t)
	b := &tab{t: t, ctx: ctx, driver: devTools{}}
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1360, 850)); err != nil {
		t.Fatal(err)
	}
	b.do(command(emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
	console := chromedp.Console(ctx)
	watching.Go(func() {
		for m, err := range console {
			if err == nil && (m.Type == chromedp.ConsoleError || m.IsException()) && !b.expects(m.Text) {
				t.Errorf("console: %s (%s:%d)", m, m.URL, m.Line+1)
			}
		}
	})
	return b
}

// expectError allows console errors with this text. Chromium logs one for every refusal by a server.
func (b *tab) expectError(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.expected = append(b.expected, text)
}

func (b *tab) expects(message string) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.ContainsFunc(b.expected, func(text string) bool { return strings.Contains(message, text) })
}

func command[P, R any](cmd cdp.Command[P, R], params P) chromedp.Action[chromedp.Void] {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, cmd, params)
		return err
	})
}

func run[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatal(err)
	}
	return result
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	run(b, chromedp.Steps(steps...))
}

// js fills each %s of a script with a string literal.
func js(script string, texts ...string) string {
	literals := make([]any, len(texts))
	for i, text := range texts {
		literals[i] = must(json.Marshal(text))
	}
	return fmt.Sprintf(script, literals...)
}

func eval[T any](b *tab, script string) (result T) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error {
		value, err := b.evaluate(ctx, script)
		return cmp.Or(err, json.Unmarshal(value, &result))
	})
	return result
}

// until waits for a condition to hold, across navigations too.
func (b *tab) until(condition string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if holds, _ := b.evaluate(ctx, "Boolean("+condition+")"); string(holds) == "true" {
			return
		}
	}
	b.t.Fatalf("gave up waiting for %s\nThe page says: %.2000s", strings.TrimPrefix(condition, aimAt), eval[string](b, `(document.querySelector(".panel") ?? document.body).innerText.replace(/\n+/g, " | ")`))
}

// find is the script for the first visible element that matches a selector and has a text.
func find(selector, text string) string {
	return js(`[...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && (e.textContent + (e.value ?? '')).includes(%s))`, selector, text)
}

func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until(find(selector, text))
}

func (b *tab) open(url string) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error { return b.navigate(ctx, url) })
}

// goTo shows a screen of the interface afresh.
func (b *tab) goTo(screen string) {
	b.t.Helper()
	eval[any](b, js(`history.pushState(null, '', %s), dispatchEvent(new Event('hashchange'))`, "#/"+screen))
}

// aimAt finds the middle of an element that nothing covers. An answer from the server may still move
// or replace the element before the mouse arrives, so a click that lands elsewhere is swallowed.
const aimAt = `((e) => {
	if (!e || e.disabled) return false;
	e.scrollIntoView({block: 'nearest'});
	const box = e.getBoundingClientRect();
	const point = [box.x + box.width / 2, box.y + box.height / 2];
	if (!e.contains(document.elementFromPoint(...point))) return false;
	window.aim?.watch.abort();
	window.aim = {point, hit: false, watch: new AbortController()};
	addEventListener('click', (event) => {
		aim.hit = e.contains(event.target);
		if (aim.hit) return;
		event.preventDefault();
		event.stopPropagation();
	}, {capture: true, once: true, signal: aim.watch.signal});
	return true;
})`

// click uses the mouse, once the element is there.
func (b *tab) click(selector, text string) {
	b.t.Helper()
	for range 10 {
		b.until(aimAt + "(" + find(selector, text) + ")")
		point := eval[[2]float64](b, "aim.point")
		if b.clickPoint(point[0], point[1]); eval[bool](b, "aim.hit") {
			return
		}
	}
	b.t.Fatalf("%s keeps moving away from the mouse", selector)
}

func (b *tab) clickPoint(x, y float64) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error { return b.clickAt(ctx, x, y) })
}

// keepToasts records each toast for seesToast, since it leaves the screen after a few seconds.
func (b *tab) keepToasts() {
	b.t.Helper()
	eval[any](b, `window.toasted = '', new MutationObserver((changes) => {
		for (const {addedNodes} of changes) for (const toast of addedNodes) toasted += toast.textContent;
	}).observe(document.getElementById('toasts'), {childList: true})`)
}

func (b *tab) seesToast(text string) {
	b.t.Helper()
	b.until(js(`toasted.includes(%s)`, text))
}

func (b *tab) press(keys string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error { return b.sendKeys(ctx, keys, modifiers...) })
}

// write replaces the text of the box that has the focus.
func (b *tab) write(text string) {
	b.t.Helper()
	eval[any](b, "((e) => e.select ? e.select() : getSelection().selectAllChildren(e))(document.activeElement)")
	b.insert(text)
}

// insert types at the caret.
func (b *tab) insert(text string) {
	b.t.Helper()
	b.drive(func(ctx context.Context) error { return b.insertText(ctx, text) })
}

func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.click(selector, "")
	b.write(text)
}

func (b *tab) focusIsOn(selector, text string) {
	b.t.Helper()
	b.until(js(`document.activeElement.matches(%s) && (document.activeElement.textContent + document.activeElement.value).includes(%s)`, selector, text))
}
