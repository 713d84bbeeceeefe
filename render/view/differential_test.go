package view

import (
	"bytes"
	"errors"
	"html/template"
	"math/rand/v2"
	"net/url"
	"testing"
	"time"

	"github.com/weir/weir/i18n"
)

// A tally counts what the differential test has really compared.
type tally struct{ views, compiled, renders, failures int }

// compare renders one random view with several data, and requires html/template's bytes and failures.
func (n *tally) compare(t *testing.T, messages *i18n.Catalog, seed uint64) {
	r := rand.New(rand.NewPCG(seed, 0))
	g := generator{r, r.IntN(3) == 0}
	text, ticks := g.view(), 0
	defer func() {
		if t.Failed() {
			t.Logf("seed %d: %s", seed, text)
		}
	}()
	v := load(t, Config{Funcs: sampleFuncs(&ticks)}, texts{"page.html": text}).View("page")
	if n.views++; v.Info().Slow == "" {
		n.compiled++
	}
	oracle := v.interpret
	if g.portable {
		untouched := template.Must(template.New("page").Funcs(sampleFuncs(&ticks)).Parse(text))
		oracle = func(out *Output, _ *Scope, data any) error {
			var page bytes.Buffer
			err := untouched.Execute(&page, data)
			out.frame.page.Bytes = page.Bytes()
			return err
		}
	}

	var got, want Output
	for _, data := range []any{new(randomSample(r, 2)), randomSample(r, 1), randomObject(r, 2), new(randomSample(r, 1))} {
		locale := pick(r, "en", "pl", "ar")
		scope := &Scope{
			Table: messages.Table(locale), Links: testLinks(locale, r.IntN(2) == 0), now: time.Unix(1e9, 0),
			RequestID: "r<1>", Form: &Form{Values: url.Values{"q": {randomString(r)}}},
		}
		scope.Preview, scope.Strict = r.IntN(4) == 0, r.IntN(8) == 0 // these take the general programs
		ticks = 0
		wantErr := oracle(&want, scope, data)
		ticks = 0
		gotErr := v.Render(&got, scope, data)
		n.renders++
		switch fault, placed := errors.AsType[*Error](gotErr); {
		case (gotErr == nil) != (wantErr == nil), errors.Is(gotErr, errSample) != errors.Is(wantErr, errSample):
			t.Fatalf("with %T got error %v, want %v", data, gotErr, wantErr)
		case gotErr != nil && (!placed || fault.File != "page.html" || fault.Line != 1):
			t.Fatalf("the error has no place: %v", gotErr)
		case gotErr != nil:
			n.failures++
		case !bytes.Equal(got.Bytes(), want.Bytes()):
			t.Fatalf("with %T in %s\n got %q\nwant %q", data, locale, got.Bytes(), want.Bytes())
		case got.Timed() != want.Timed():
			t.Fatalf("with %T Timed is %v", data, got.Timed())
		default:
			checkGzip(t, &got)
		}
	}
}

func TestCompiledViewsMatchHTMLTemplate(t *testing.T) {
	messages := catalog(t, sampleMessages)
	var n tally
	for seed := range uint64(1000) {
		n.compare(t, messages, seed)
	}
	t.Logf("%+v", n)
	if n.compiled*100 < n.views*95 || n.compiled == n.views {
		t.Errorf("%d of %d views are compiled; want at least 95%%, and some not", n.compiled, n.views)
	}
	if n.failures == 0 || n.failures*3 > n.renders {
		t.Errorf("%d of %d renders fail; want some, and under a third", n.failures, n.renders)
	}
}

func FuzzCompiledViewsMatchHTMLTemplate(f *testing.F) {
	messages := catalog(f, sampleMessages)
	f.Add(uint64(1))
	f.Fuzz(func(t *testing.T, seed uint64) { new(tally).compare(t, messages, seed) })
}
