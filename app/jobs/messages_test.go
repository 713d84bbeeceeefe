package jobs_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/storetest"
)

func TestMessagesHook(t *testing.T) {
	storetest.Engines(t, func(t *testing.T, config store.Config) {
		s := storetest.Open(t, config)
		file := &fstest.MapFile{Data: []byte(`{"a": "file", "b": "file", "c": "file"}`)}
		catalog := must(i18n.New(i18n.Config{Files: fstest.MapFS{"en.json": file, "de.json": file}, Store: s}))
		t.Cleanup(func() { check(catalog.Close()) })
		r := newRunner(s, jobs.QueueConfig{})
		exchanges(t, must(r.MessagesHook(catalog, testenv.WebhookSecret)),
			exchange{"earlier", signed("1", `{"locale": "de", "messages": {"a": "earlier", "b": "earlier"}}`), 202, ""},
			exchange{"later", signed("2", `{"locale": "de", "messages": {"a": "later"}}`), 202, ""},
			exchange{"one broken", signed("3", `{"locale": "de", "messages": {"a": "{open", "c": "fine"}}`), 202, ""},
			exchange{"unknown locale", signed("4", `{"locale": "tlh", "messages": {"a": "x"}}`), 202, ""},
			exchange{"NUL", signed("5", `{"locale": "de", "messages": {"c": "\u0000"}}`), 202, ""},
			exchange{"not JSON", signed("6", `a=b`), 400, "the body must be"},
			exchange{"no locale", signed("7", `{"messages": {"a": "x"}}`), 400, "the body must be"},
			exchange{"null", signed("8", `{"locale": "de", "messages": {"a": null}}`), 400, "is null"},
		)
		must(s.DB().Exec(`UPDATE ` + database.Of(s).Jobs() + ` SET state = 'discarded', finalized_at = created_at WHERE id = 1`)) // so that it runs last
		start(t, r)
		drained(t, r)
		check(r.Retry(t.Context(), 1))
		drained(t, r)

		if de := catalog.Table("de"); de.T("a") != "later" || de.T("b") != "earlier" || de.T("c") != "file" {
			t.Errorf("a = %s, b = %s, c = %s", de.T("a"), de.T("b"), de.T("c"))
		}
		if dead := must(r.DeadLetters(t.Context(), 0, 0)); len(dead) != 3 || dead[0].Attempts != 1 || !strings.Contains(dead[1].Error, "tlh") {
			t.Errorf("dead letters %+v", dead)
		}
	})
}
