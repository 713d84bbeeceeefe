package admin

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

func TestEditAndRevert(t *testing.T) {
	f := start(t)
	const get = "GET /api/messages?locale=de&key=hello"
	version := f.call(get, "").is(200, `{"messages":[{`, `"key":"hello"`, `"message":"Hallo {name}"`).header.Get("ETag")

	saved := f.call("PUT /api/messages", `{"locale":"de","key":"hello","message":"Servus {name}"}`, "If-Match", version).is(200)
	f.shows("de", "hello", "Servus Ada")
	for _, stale := range []string{version, `"nonsense"`} {
		f.call("PUT /api/messages", `{"locale":"de","key":"hello","message":"Moin {name}"}`, "If-Match", stale).is(412)
		f.call("DELETE /api/messages?locale=de&key=hello", "", "If-Match", stale).is(412)
	}
	f.call("PUT /api/messages", `{"locale":"de","key":"hello","message":"Moin %{name}","syntax":"rails"}`, "If-Match", saved.header.Get("ETag")).is(200)
	f.shows("de", "hello", "Moin Ada")

	listed := decode[i18n.Listing](f.call(get, "")).Entries[0]
	listed.Text = "Grüezi"
	f.call("PUT /api/messages", string(must(json.Marshal(listed)))).is(200, "missing-argument")

	f.call("DELETE /api/messages?locale=de&key=hello", "").is(200, `"message":"Hallo {name}"`)
	f.shows("de", "hello", "Hallo Ada")
}

func TestBadRequestsChangeNothing(t *testing.T) {
	f := start(t)
	for _, tc := range []struct {
		request, body string
		status        int
		says          string
	}{
		{"PUT /api/messages", `{"locale":"de","key":"hello","message":"Hallo {name"}`, 422, `"offset"`},
		{"PUT /api/messages", `{"locale":"de","key":"hello","message":"Hallo {nome}"}`, 422, "nome"},
		{"PUT /api/messages", `{"locale":"de","key":"hello","message":"x","syntax":"klingon"}`, 422, "klingon"},
		{"PUT /api/messages", `{"locale":"fr","key":"hello","message":"Salut"}`, 422, "en, de, pl"},
		{"PUT /api/messages", `{"locale":"de","key":"hello"}`, 422, "a message"},
		{"PUT /api/messages", `{"locale":"de","key":"hello","message":7}`, 400, "message"},
		{"PUT /api/messages", "{\"locale\":\"de\",\"key\":\"hello\",\"message\":\"Gr\xfc\xdfe\"}", 400, "UTF-8"},
		{"PUT /api/messages", `{"locale":`, 400, "JSON"},
		{"POST /api/invalidate", `{} {}`, 400, "goes on"},
		{"POST /api/invalidate", `{"locale":"fr"}`, 422, "fr"},
		{"POST /api/purge", `{"tag":"prices"}`, 400, "tag"},
		{"POST /api/purge", `{"paths":["pricing"]}`, 422, "slash"},
		{"POST /api/import?locale=de", `{"hello":`, 422, "Bad file"},
		{"POST /api/import?locale=de", `{"bye":"Ade","hello":"Hallo {"}`, 422, `"invalid":[{`},
		{"POST /api/import?locale=de&format=doc", `{}`, 400, "format"},
		{"POST /api/import?locale=de&dry_run=perhaps", `{"bye":"Ade"}`, 400, "dry_run"},
		{"DELETE /api/messages?locale=de", "", 400, "key"},
		{"GET /api/messages?limit=-1", "", 400, "limit"},
		{"GET /api/messages?status=odd", "", 400, "missing"},
		{"GET /api/history?after=x", "", 400, "after"},
		{"POST /api/history/7/undo", "", 404, "revision"},
		{"GET /api/nothing", "", 404, "nothing"},
		{"PATCH /api/messages", "", 405, "Method"},
	} {
		f.call(tc.request, tc.body).is(tc.status, tc.says)
	}
	f.call("GET /api/history?all", "").is(200, `{"events":[]}`)
}

func TestListing(t *testing.T) {
	f := start(t)
	for query, want := range map[string]string{
		"locale=de":                  "3: hello bye seats",
		"locale=de&offset=1&limit=1": "3: bye",
		"locale=de&search=TSCHÜ":     "1: bye",
		"locale=pl&status=missing":   "2: bye seats",
		"key=hello":                  "3: hello hello hello",
		"key=none":                   "0:",
	} {
		listing := decode[i18n.Listing](f.call("GET /api/messages?"+query, "").is(200))
		got := fmt.Sprint(listing.Total, ":")
		for _, entry := range listing.Entries {
			got += " " + entry.Key
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", query, got, want)
		}
	}
}

func TestHistoryAndUndo(t *testing.T) {
	f := start(t)
	f.call("PUT /api/messages", `{"locale":"de","key":"bye","message":"Ade"}`).is(200)
	f.call("POST /api/invalidate", `{"locale":"de"}`).is(200, `"revision":2`)
	f.call("PUT /api/messages", `{"locale":"de","key":"bye","message":"Ciao"}`).is(200)
	f.call("POST /api/purge", `{"tags":["prices"],"paths":["/de/"]}`).is(200)
	for query, want := range map[string][]int64{"after=0": {1, 3}, "after=1": {3}, "all&order=newest&before=4": {3, 2, 1}, "locale=pl": nil} {
		var got []int64
		for _, event := range decode[struct{ Events []historyEvent }](f.call("GET /api/history?"+query, "").is(200)).Events {
			got = append(got, event.Revision)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", query, got, want)
		}
	}
	f.call("GET /api/history?files&all", "").is(200, `"author":"owner"`, `"file":"Tschüss"`, `"tags":["prices"]`, `"paths":["/de/"]`)
	f.call("POST /api/history/1/undo", "").is(412)
	f.call("POST /api/history/2/undo", "").is(404)
	f.call("POST /api/history/3/undo", "").is(200)
	f.shows("de", "bye", "Ade")
}

func TestExportAndImport(t *testing.T) {
	f := start(t)
	text := "Tschüss"
	for _, format := range []string{"po", "xliff", "csv", "json"} {
		file := f.call("GET /api/export?locale=DE&format="+format, "").is(200, text)
		if name := file.header.Get("Content-Disposition"); !strings.HasPrefix(name, `attachment; filename="de.`) {
			t.Errorf("%s is served as %q", format, name)
		}
		changed, request := strings.Replace(file.body, text, "Bis bald, "+format, 1), "POST /api/import?locale=de&format="+format
		f.call(request+"&dry_run", changed).is(200, `"applied":false`, `"imported":"Bis bald`)
		f.shows("de", "bye", text)
		f.call(request, changed).is(200, `"applied":true`)
		text = "Bis bald, " + format
		f.shows("de", "bye", text)
	}
}

func TestAnImportIsHeldToItsPreview(t *testing.T) {
	f := start(t)
	file := strings.Replace(f.call("GET /api/export?locale=de&format=csv", "").is(200).body, "Tschüss", "Ade", 1)
	preview := decode[i18n.ImportReport](f.call("POST /api/import?name=de.csv&dry_run", file).is(200)).Preview
	f.call("PUT /api/messages", `{"locale":"de","key":"bye","message":"Servus"}`).is(200)
	f.call("POST /api/import?name=de.csv&accept=bye&preview="+preview, file).is(412, `"current":"Servus"`, `"author":"`)
	f.shows("de", "bye", "Servus")
	f.call("POST /api/import?name=de.csv&accept=bye", file).is(200)
	f.shows("de", "bye", "Ade")

	workbook := f.call("GET /api/export?locale=de&format=xlsx", "").is(200).body
	f.call("POST /api/import?format=xlsx", workbook).is(200, `"locale":"de"`, `"changes":[]`)
}

func TestBodyLimits(t *testing.T) {
	f := start(t)
	f.call("POST /api/import?locale=de", `{"bye":"Ade"}`+strings.Repeat(" ", 2*maxBody)).is(200)
	for _, tc := range []struct {
		request, token string
		size           int
	}{
		{"PUT /api/messages", ownerToken, maxBody + 1},
		{"POST /api/import", ownerToken, maxImport + 1},
		{"POST /api/import", "wrong", maxBody + 1},
	} {
		began := time.Now()
		// Only the header is sent: the refusal must not wait for the body.
		conn := must(net.Dial("tcp", strings.TrimPrefix(f.url, "http://")))
		fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", tc.request, tc.token, tc.size)
		res, err := http.ReadResponse(bufio.NewReader(conn), nil)
		if err != nil {
			t.Fatal(err)
		}
		if kind := res.Header.Get("Content-Type"); res.StatusCode != http.StatusRequestEntityTooLarge || kind != "application/problem+json" {
			t.Errorf("%s with %d bytes: %s, %s", tc.request, tc.size, res.Status, kind)
		}
		if tc.token != ownerToken && time.Since(began) < guessDelay {
			t.Error("the limit on a body tests tokens without delay")
		}
		res.Body.Close()
		conn.Close()
	}
}

func TestCheckSavesNothing(t *testing.T) {
	f := start(t)
	f.call("POST /api/messages/check", `{"locale":"de","key":"hello","message":"Moin {name}"}`).is(200, `"valid":true`, "Moin ‹name›")
	f.call("POST /api/messages/check", `{"locale":"de","key":"hello","message":"Moin {"}`).is(200, `"valid":false`, `"severity":"error"`)
	f.shows("de", "hello", "Hallo Ada")
}

func TestSamples(t *testing.T) {
	for _, tc := range []struct{ locale, text, want string }{
		{"en", "Plain", "[]"},
		{"pl", "{n, plural, one {# plik} few {# pliki} many {# plików} other {# pliku}}", "[{one 1 plik} {few 2 pliki} {many 5 plików} {other 1,5 pliku}]"},
		{"en", "{n, plural, =0 {None} other {# left}}", "[{=0 None} {one 1 left} {other 2 left}]"},
		{"en", "{n, selectordinal, one {#st} two {#nd} few {#rd} other {#th}}", "[{one 1st} {two 2nd} {few 3rd} {other 4th}]"},
		{"en", "{n, plural, offset:1 =1 {You} one {You and # more} other {You and # others}}", "[{=1 You} {one You and 1 more} {other You and 2 others}]"},
		{"ja", "{g, select, she {<b>{n, plural, other {#人}}</b>} other {{who}}}", "[{she · other <b>15人</b>} {other ‹who›}]"},
	} {
		if got := fmt.Sprint(samples(must(message.Parse(message.ICU, tc.text, tc.locale)))); got != tc.want {
			t.Errorf("%s gives\n%s, want\n%s", tc.text, got, tc.want)
		}
	}
}
