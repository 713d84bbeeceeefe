package browser

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/weir/weir/internal/testenv"
)

// firefoxPreferences keep it off the network, and to one process for pages.
const firefoxPreferences = `user_pref("network.dns.disabled", true);
user_pref("fission.autostart", false);
user_pref("dom.ipc.processCount", 1);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// bidi drives Firefox over WebDriver BiDi, one command at a time.
type bidi struct {
	t       *testing.T
	conn    *websocket.Conn
	lastID  int
	context string // of the tab
}

type object = map[string]any

// newFirefoxTab starts a Firefox of its own. An uncaught exception in it fails the test.
func newFirefoxTab(t *testing.T) *tab {
	t.Helper()
	conn, _, err := websocket.Dial(t.Context(), launchFirefox(t)+"/session", nil) //nolint:bodyclose // the connection owns it
	if err != nil {
		t.Fatal(err)
	}
	f := &bidi{t: t, conn: conn}
	t.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(-1)
	b := &tab{t: t, ctx: t.Context(), driver: f}
	call := func(method string, params object, result any) {
		b.drive(func(ctx context.Context) error { return f.call(ctx, method, params, result) })
	}
	var created struct{ Context string }
	call("session.new", object{"capabilities": object{"alwaysMatch": object{"acceptInsecureCerts": true}}}, nil)
	call("browsingContext.create", object{"type": "tab"}, &created) // the first tab never gets the focus
	f.context = created.Context
	call("browsingContext.activate", object{"context": f.context}, nil)
	call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	return b
}

// launchFirefox returns the address of its remote agent.
func launchFirefox(t *testing.T) string {
	t.Helper()
	profile := must(os.MkdirTemp("", "firefox"))
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(testenv.Program(t, "firefox-esr"), "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_HEADLESS_WIDTH=1360", "MOZ_HEADLESS_HEIGHT=900")
	log := must(cmd.StderrPipe())
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = cmd.Process.Kill(), cmd.Wait()
		_ = os.RemoveAll(profile) // its child processes may still be writing there
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if _, url, found := strings.Cut(lines.Text(), "WebDriver BiDi listening on "); found {
			go io.Copy(io.Discard, log) //nolint:errcheck // ends with the process
			return url
		}
	}
	t.Fatal("Firefox ended before it listened")
	return ""
}

func (f *bidi) call(ctx context.Context, method string, params object, result any) error {
	f.lastID++
	// A cancelled read would close the connection, and with it the report of what the page says.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	err := wsjson.Write(ctx, f.conn, object{"id": f.lastID, "method": method, "params": params})
	for err == nil {
		var reply struct {
			ID             int
			Error, Message string
			Result         json.RawMessage
			Params         struct{ Type, Level, Text string }
		}
		switch err = wsjson.Read(ctx, f.conn, &reply); {
		case strings.HasPrefix(reply.Params.Text, "AbortError"): // Firefox reports each request that the page cancels
		case reply.Params.Type == "javascript" && reply.Params.Level == "error":
			f.t.Errorf("console: %s", reply.Params.Text)
		case reply.ID != f.lastID:
		case reply.Error != "":
			return fmt.Errorf("%s: %s: %s", method, reply.Error, reply.Message)
		default:
			return json.Unmarshal(reply.Result, cmp.Or(result, any(new(any))))
		}
	}
	return err
}

func (f *bidi) navigate(ctx context.Context, url string) error {
	return f.call(ctx, "browsingContext.navigate", object{"context": f.context, "url": url, "wait": "complete"}, nil)
}

func (f *bidi) evaluate(ctx context.Context, script string) (json.RawMessage, error) {
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	expression := "Promise.resolve((" + script + ")).then((value) => JSON.stringify(value ?? null))"
	err := f.call(ctx, "script.evaluate", object{"expression": expression, "target": object{"context": f.context}, "awaitPromise": true}, &answer)
	if answer.ExceptionDetails != nil {
		err = fmt.Errorf("%s: %s", script, answer.ExceptionDetails.Text)
	}
	return json.RawMessage(answer.Result.Value), err
}

func (f *bidi) perform(ctx context.Context, source string, actions ...object) error {
	params := object{"context": f.context, "actions": []object{{"type": source, "id": source, "actions": actions}}}
	return f.call(ctx, "input.performActions", params, nil)
}

func (f *bidi) clickAt(ctx context.Context, x, y float64) error {
	move := object{"type": "pointerMove", "x": math.Round(x), "y": math.Round(y)}
	err := f.perform(ctx, "pointer", move, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	// Releasing forgets the click, so that the next is not counted as its double.
	return cmp.Or(err, f.call(ctx, "input.releaseActions", object{"context": f.context}, nil))
}

var (
	webDriverKeys = strings.NewReplacer(kb.Backspace, "\uE003", kb.Tab, "\uE004", kb.Enter, "\uE006", kb.Escape, "\uE00C",
		kb.ArrowLeft, "\uE012", kb.ArrowUp, "\uE013", kb.ArrowRight, "\uE014", kb.ArrowDown, "\uE015", kb.Delete, "\uE017")
	webDriverModifiers = map[chromedp.Modifier]string{chromedp.ModifierShift: "\uE008", chromedp.ModifierCtrl: "\uE009"}
)

func (f *bidi) sendKeys(ctx context.Context, keys string, modifiers ...chromedp.Modifier) error {
	var actions, releases []object
	for _, modifier := range modifiers {
		actions = append(actions, object{"type": "keyDown", "value": webDriverModifiers[modifier]})
		releases = append(releases, object{"type": "keyUp", "value": webDriverModifiers[modifier]})
	}
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform(ctx, "key", append(actions, releases...)...)
}

func (f *bidi) insertText(ctx context.Context, text string) error { return f.sendKeys(ctx, text) }
