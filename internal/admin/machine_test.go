package admin

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/internal/admin/machine"
	"github.com/weir/weir/internal/testenv"
)

func startWithModel(t *testing.T, answer func(w http.ResponseWriter, source string) string) (*fixture, *testenv.StandInModel) {
	t.Helper()
	model := testenv.Model(t, answer)
	f := start(t, func(c *Config) {
		c.Machine = machine.Endpoint{URL: model.URL, Model: testenv.ModelName, Key: testenv.ModelKey}
	})
	return f, model
}

// runMachine drafts a locale, and returns how the run ended.
func (f *fixture) runMachine(locale string) (run machine.Run) {
	f.t.Helper()
	for range 2 { // a double click
		f.call("POST /api/machine/drafts", `{"locale":"`+locale+`"}`).is(202)
	}
	if err := f.Jobs.Start(f.t.Context()); err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { _ = f.Jobs.Stop(context.Background()) })
	testenv.Eventually(f.t, "the run ends", func() bool {
		for _, l := range decode[struct{ Locales []localeInfo }](f.call("GET /api/locales", "")).Locales {
			if l.Locale == locale {
				run = *l.Machine
			}
		}
		return !run.Running
	})
	return run
}

func TestTheMachineIsOffUnlessConfigured(t *testing.T) {
	f := start(t)
	f.call("GET /api/locales", "").is(200, `"machine":false`)
	f.call("POST /api/machine/suggest", `{"locale":"pl","key":"bye"}`).is(409, "machine-url")
	f.call("POST /api/machine/drafts", `{"locale":"pl"}`).is(409)
}

func TestSuggestionsAreCheckedAndFailuresExplained(t *testing.T) {
	type reply struct {
		status int
		body   string
	}
	var next atomic.Value
	f, model := startWithModel(t, func(w http.ResponseWriter, _ string) string {
		r := next.Load().(reply)
		if r.status == 0 {
			return r.body
		}
		w.Header().Set("Retry-After", "7")
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(r.status)
		_, _ = w.Write([]byte(r.body))
		return ""
	})
	suggest := func(r reply) answer {
		next.Store(r)
		return f.call("POST /api/machine/suggest", `{"locale":"pl","key":"hello"}`)
	}
	suggest(reply{0, " Witaj {name}\n"}).is(200, `"message":"Witaj {name}"`, `"machine":true`)
	suggest(reply{0, "Witaj"}).is(200, "missing-argument")
	if prompt := model.Instructions(); !strings.Contains(prompt, "(pl)") || !strings.Contains(prompt, "one, few, many, other") {
		t.Errorf("the instructions are %q", prompt)
	}
	for r, want := range map[reply]string{
		{0, "Witaj {imię}"}: "not a valid message",
		{200, "<html>"}:     "not a chat completion",
		{200, `{"choices":[{"message":{"content":"Wi"},"finish_reason":"length"}]}`}:      "cut off",
		{200, `{"choices":[{"message":{"content":null,"refusal":"No"}}]}`}:                "declined",
		{401, `{"error":{"message":"Incorrect API key: ` + testenv.ModelKey + `"}}`}:      "machine-key",
		{404, `{"error":{"code":404,"message":"No model for ` + testenv.ModelKey + `"}}`}: "No model for",
		{307, ""}: "307",
	} {
		if a := suggest(r).is(502, want); strings.Contains(a.body, testenv.ModelKey) {
			t.Errorf("the key is in %s", a.body)
		}
	}
	if wait := suggest(reply{429, "{}"}).is(502).header.Get("Retry-After"); wait != "7" {
		t.Errorf("Retry-After is %q", wait)
	}
	f.call("GET /api/drafts", "").is(200, `"total":0`)
}

func TestTheMachineDraftsWhatIsMissingAndWaitsWhenAsked(t *testing.T) {
	var refused atomic.Pointer[time.Time]
	var waited atomic.Int64
	f, model := startWithModel(t, func(w http.ResponseWriter, source string) string {
		switch {
		case source != "Goodbye":
			return "{broken"
		case refused.CompareAndSwap(nil, new(time.Now())):
			w.Header().Set("X-Ratelimit-Remaining-Requests", "0")
			w.Header().Set("X-Ratelimit-Reset-Requests", "1.5s")
			http.Error(w, `{"error":{"code":"rate_limit_exceeded"}}`, http.StatusTooManyRequests)
			return ""
		}
		waited.Store(int64(time.Since(*refused.Load())))
		return "Adiós"
	})
	f.call("POST /api/locales", `{"locale":"es"}`).is(201)
	f.call("PUT /api/drafts", `{"locale":"es","key":"hello","message":"Hola {name}"}`).is(200)
	if run := f.runMachine("es"); run != (machine.Run{Total: 2, Drafted: 1, Skipped: 1}) || model.Requests() != 3 {
		t.Errorf("the run ended as %+v after %d requests", run, model.Requests())
	}
	if wait := time.Duration(waited.Load()); wait < 1500*time.Millisecond {
		t.Errorf("it asked again after %v", wait)
	}
	f.call("GET /api/messages?locale=es&key=bye", "").is(200, `"message":""`, `"message":"Adiós","author":"owner","machine":true`)
	f.call("GET /api/messages?locale=es&key=hello", "").is(200, "Hola", `"machine":false`)
	f.call("POST /api/drafts/approve", `{"locale":"es","keys":["bye"]}`).is(200)
	f.call("GET /api/history", "").is(200, `"author":"machine, for owner"`)
}

func TestAnEmptyAccountEndsTheRun(t *testing.T) {
	f, model := startWithModel(t, func(w http.ResponseWriter, _ string) string {
		http.Error(w, `{"error":{"type":"insufficient_quota","message":"No credit is left."}}`, http.StatusTooManyRequests)
		return ""
	})
	if run := f.runMachine("de"); !strings.Contains(run.Error, "No credit") || model.Requests() != 1 {
		t.Errorf("the run ended as %+v after %d requests", run, model.Requests())
	}
}

func TestAStoppedRunSendsNothingMore(t *testing.T) {
	f, model := startWithModel(t, func(_ http.ResponseWriter, source string) string { return source })
	f.call("POST /api/machine/drafts", `{"locale":"pl"}`).is(202, `"running":true,"total":2`)
	f.call("DELETE /api/machine/drafts?locale=pl", "").is(200, "It was stopped")
	f.runMachine("de")
	testenv.Eventually(t, "both jobs have run", func() bool {
		return strings.Contains(f.call("GET /metrics", "").body, `weir_jobs_succeeded_total{queue="machine"} 2`)
	})
	if model.Requests() != 1 {
		t.Errorf("%d requests, want only the one for German", model.Requests())
	}
}
