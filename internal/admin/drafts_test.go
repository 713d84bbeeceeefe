package admin

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin/access"
	"github.com/weir/weir/internal/admin/drafts"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/eventlog"
)

func (f *fixture) draft(token, key, text string) *draftInfo {
	f.t.Helper()
	return decode[messageInfo](f.as(token, "PUT /api/drafts", fmt.Sprintf(`{"locale":"de","key":%q,"message":%q}`, key, text)).is(200)).Draft
}

func TestATranslatorsChangesWaitForApproval(t *testing.T) {
	f := start(t)
	agency, reviewer := f.token("agency", access.Translator, "de"), f.token("reviewer", access.Editor, "de")
	f.as(agency, "POST /api/import?locale=de", `{"bye":"Ade"}`).is(200)
	f.as(agency, "GET /api/messages?locale=de&key=bye", "").is(200, `"message":"Tschüss"`, `"statuses":["draft"]`, `"author":"agency"`)
	f.as(agency, "PUT /api/messages", `{"locale":"de","key":"hello","message":"Servus {{name}}","syntax":"i18next"}`).is(200, `"message":"Servus {name}"`)
	f.as(agency, "PUT /api/messages", `{"locale":"de","key":"hello","message":"Servus {nme}"}`).is(422)
	f.as(agency, "PUT /api/messages", `{"locale":"pl","key":"bye","message":"Pa"}`).is(403)
	f.shows("de", "bye", "Tschüss")
	f.as(reviewer, "GET /api/drafts?locale=de", "").is(200, `"total":2`, `"author":"agency"`)
	f.as(reviewer, "GET /api/messages?locale=de&search=servus", "").is(200, `"total":1`)
	f.as(reviewer, "GET /api/locales", "").is(200, `"draft":2`)
	if exported := f.call("GET /api/export?locale=de", "").is(200).body; strings.Contains(exported, "Ade") || f.Log.Position().Revision != 0 {
		t.Errorf("a draft is in the log or the export: %s", exported)
	}

	var batches []int
	f.Log.Follow(func(_ context.Context, b eventlog.Batch) error { batches = append(batches, len(b.Events)); return nil }, nil)
	const both = `{"locale":"de","keys":["bye","hello","bye"]}`
	f.as(agency, "POST /api/drafts/approve", both).is(403)
	f.as(f.token("polish", access.Editor, "pl"), "POST /api/drafts/approve", both).is(403)
	f.as(reviewer, "POST /api/drafts/approve", `{"locale":"de"}`).is(422)
	f.as(reviewer, "POST /api/drafts/approve", both).is(200, `"decided":2`)
	f.as(reviewer, "POST /api/drafts/approve", both).is(200, `"decided":0`)
	f.shows("de", "bye", "Ade")
	f.shows("de", "hello", "Servus Ada")
	f.call("GET /api/history", "").is(200, `"author":"agency"`)
	f.Log.Follow(func(context.Context, eventlog.Batch) error { return nil }, func(eventlog.Position) {
		if len(batches) != 1 || batches[0] != 2 {
			t.Errorf("the drafts went live in steps of %v", batches)
		}
	})
}

func TestNothingUnseenIsApproved(t *testing.T) {
	f := start(t)
	agency := f.token("agency", access.Translator)
	f.draft(agency, "hello", "Servus {name}")
	read := f.draft(agency, "bye", "Ade")
	if again := f.draft(agency, "bye", "Ade"); again.Version != read.Version {
		t.Error("saving a draft twice changed it")
	}
	latest := f.draft(agency, "bye", "Hau ab")
	approve := func(versions string) answer {
		return f.call("POST /api/drafts/approve", `{"locale":"de","keys":["hello"],"drafts":[{"key":"bye"`+versions+`}]}`)
	}
	approve(fmt.Sprintf(`,"draft_version":%d`, read.Version)).is(412)
	f.call("PUT /api/drafts", fmt.Sprintf(`{"locale":"de","key":"bye","message":"Tschau","draft_version":%d}`, read.Version)).is(412)
	f.call(fmt.Sprint("DELETE /api/drafts?locale=de&key=bye&draft_version=", read.Version), "").is(412)

	f.call("PUT /api/messages", `{"locale":"de","key":"bye","message":"Bis bald"}`).is(200, `"stale":"message"`)
	approve("").is(412)
	f.shows("de", "hello", "Hallo Ada")
	f.shows("de", "bye", "Bis bald")

	f.call("PUT /api/messages", `{"locale":"en","key":"hello","message":"Welcome {name}"}`).is(200)
	approve(fmt.Sprintf(`,"version":1,"draft_version":%d`, latest.Version)).is(200)
	f.shows("de", "bye", "Hau ab")
	f.call("GET /api/messages?locale=de&key=hello", "").is(200, "Servus", `"outdated"`) // it was written for the old source
}

func TestReturnedDraftsComeBackWhenSaved(t *testing.T) {
	f := start(t)
	agency := f.token("agency", access.Translator)
	f.draft(agency, "bye", "Hau ab")
	f.draft(agency, "not.in.any.file", "Neu")
	f.call("POST /api/drafts/return", `{"locale":"de","keys":["bye"],"comment":"Too rude"}`).is(200)
	f.as(agency, "GET /api/messages?locale=de&status=returned", "").is(200, `"total":1`, `"returned_by":"owner"`, "Too rude")
	f.call("GET /api/drafts", "").is(200, `"total":1`, "unknown-key")
	d := f.draft(agency, "bye", "Ade")
	if d.ReturnedBy != "" || d.Comment != "" {
		t.Errorf("the new draft is %+v", d)
	}
	f.call("PUT /api/messages", fmt.Sprintf(`{"locale":"de","key":"bye","message":"Adé","draft_version":%d}`, d.Version)).is(200, `"statuses":["edited"]`)
	f.as(agency, "DELETE /api/drafts?locale=de&key=not.in.any.file", "").is(200)
	if f.draft(agency, "hello", "Hallo {name}") != nil {
		t.Error("the live text became a draft")
	}
	f.call("GET /api/drafts", "").is(200, `"total":0`)
}

func TestAnImportDoesNotReplaceAColleaguesDraftUnseen(t *testing.T) {
	f := start(t)
	anna, ben := f.token("anna", access.Translator, "de"), f.token("ben", access.Translator, "de")
	f.draft(anna, "bye", "Ade")
	f.as(ben, "POST /api/import?locale=de", `{"bye":"Ciao"}`).is(200, `"changes":[]`, `"current":"Ade"`, `"author":"anna"`)
	f.as(ben, "GET /api/messages?locale=de&key=bye", "").is(200, `"message":"Ade"`)
	f.as(ben, "POST /api/import?locale=de&accept=bye", `{"bye":"Ciao"}`).is(200, `"conflicts":[]`)
	f.as(ben, "POST /api/import?locale=de", `{"bye":"Tschau"}`).is(200, `"conflicts":[]`)
	f.as(anna, "GET /api/messages?locale=de&key=bye", "").is(200, `"message":"Tschau"`)
}

func TestDraftsAndLanguagesAreBackedUp(t *testing.T) {
	f := start(t)
	f.call("POST /api/locales", `{"locale":"es"}`).is(201)
	f.call("PUT /api/drafts", `{"locale":"es","key":"bye","message":"Adiós"}`).is(200)
	var backup bytes.Buffer
	must(f.Store.Backup(t.Context(), &backup))
	restored := must(store.Open(t.Context(), store.Config{Dir: t.TempDir(), Logger: f.Logger}))
	defer restored.Close()
	must(restored.Restore(t.Context(), &backup, store.RestoreOptions{}))
	published, known := must(restored.Languages(t.Context()))["es"]
	if d := must(drafts.New(database.Of(restored)).Get(t.Context(), "es", "", "bye")); d.Text != "Adiós" || !known || published {
		t.Errorf("restored the draft %+v; the language is known: %v, published: %v", d, known, published)
	}
}

func TestAddAndPublishALanguage(t *testing.T) {
	f := start(t)
	f.call("POST /api/locales", `{"locale":"es"}`).is(201, `"published":false`, `"missing":3`)
	f.call("POST /api/locales", `{"locale":"ES"}`).is(409, `"detail":"The site already has the locale es."`)
	f.call("POST /api/locales", `{"locale":"Spanish"}`).is(422)
	f.call("POST /api/tokens", `{"name":"agency","role":"translator","locales":["es"]}`).is(201)
	f.call("POST /api/import?locale=es", `{"bye":"Adiós"}`).is(200)
	f.call("GET /api/export?locale=es", "").is(200, "Adiós")
	f.shows("es", "bye", "Goodbye")
	for request, status := range map[string]int{`es {}`: 422, `it {"published":true}`: 404, `en {"published":false}`: 422} {
		locale, body, _ := strings.Cut(request, " ")
		f.call("PATCH /api/locales/"+locale, body).is(status)
	}
	for range 2 {
		f.call("PATCH /api/locales/es", `{"published":true}`).is(200, `"published":true`)
	}
	f.shows("es", "bye", "Adiós")
}

func TestContextAndPreviewWithDrafts(t *testing.T) {
	f := start(t, func(c *Config) {
		c.Preview.Pages = func(context.Context, string) []string { return []string{"/de/hello", "/de/bye"} }
		c.Preview.Render = func(_ context.Context, path, locale string, transform func(*i18n.Table) *i18n.Table) (int, []byte, error) {
			return http.StatusOK, []byte(transform(c.Catalog.Table(locale)).T(strings.TrimPrefix(path, "/de/"))), nil
		}
	})
	f.call("PUT /api/messages", `{"locale":"en","key":"leave","message":"Goodbye"}`).is(200)
	f.call("GET /api/messages/context?locale=de&key=leave", "").is(200, `"pages":[]`, "Tschüss")
	f.call("GET /api/messages/context?locale=de&key=bye", "").is(200, `"pages":["/de/bye"]`, `"same_source":[]`)

	f.draft(ownerToken, "bye", "Ade")
	f.call("GET /api/preview?path=/de/bye&locale=de&drafts", "").is(200, "Ade")
	f.call("GET /api/preview?path=/de/bye&locale=de", "").is(200, "Tschüss")
	f.shows("de", "bye", "Tschüss")
}
