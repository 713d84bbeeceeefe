package admin

import (
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/weir/weir/internal/admin/access"
)

// permissions states, apart from the code, who may call each route: admin, editor, translator, metrics or anyone.
var permissions = map[string]string{
	"GET /api/openapi.json": "*", "GET /api/session": "*", "POST /api/session": "*", "DELETE /api/session": "*",

	"GET /api/locales": "aet", "GET /api/messages": "aet", "PUT /api/messages": "aet", "DELETE /api/messages": "ae",
	"POST /api/messages/check": "aet", "GET /api/messages/context": "aet", "GET /api/history": "aet", "POST /api/history/:revision/undo": "ae",
	"GET /api/export": "aet", "POST /api/import": "aet", "GET /api/pages": "aet", "GET /api/preview": "aet",

	"GET /api/drafts": "aet", "PUT /api/drafts": "aet", "DELETE /api/drafts": "aet", "POST /api/drafts/approve": "ae", "POST /api/drafts/return": "ae",
	"POST /api/machine/suggest": "aet", "POST /api/machine/drafts": "ae", "DELETE /api/machine/drafts": "ae",

	"GET /api/servers": "aetm", "GET /api/stats": "am", "GET /metrics": "am",

	"POST /api/locales": "a", "PATCH /api/locales/:locale": "a",
	"POST /api/invalidate": "a", "POST /api/purge": "a",
	"GET /api/jobs/dead": "a", "POST /api/jobs/dead/:id/retry": "a", "DELETE /api/jobs/dead/:id": "a",
	"GET /api/tokens": "a", "POST /api/tokens": "a", "DELETE /api/tokens": "a",
}

func TestEveryRouteWithEveryCaller(t *testing.T) {
	f := start(t)
	revoked := f.token("gone", access.Admin)
	revokedCookie := f.signIn(revoked)
	f.call("DELETE /api/tokens?name=gone", "").is(204)
	tokens, cookies := map[access.Role]string{}, map[access.Role]string{}
	for _, role := range everyRole.roles {
		tokens[role] = f.token("an "+string(role), role)
		cookies[role] = f.signIn(tokens[role])
	}

	for _, r := range (&server{Config: f.Config}).routes() {
		allowed, listed := permissions[r.method+" "+r.path]
		if !listed {
			t.Errorf("%s %s is not in this test's table", r.method, r.path)
		}
		request := r.method + " " + strings.NewReplacer(":id", "99", ":revision", "99").Replace(r.path)
		if allowed == "*" {
			if a := f.as("", request, `{"token":"`+ownerToken+`"}`); a.status >= 300 {
				t.Errorf("%s is open to anyone, but answered %d", request, a.status)
			}
			continue
		}
		if got := f.as("", request, "{}").is(401).header.Get("WWW-Authenticate"); !strings.HasPrefix(got, "Bearer") {
			t.Errorf("%s: WWW-Authenticate is %q", request, got)
		}
		f.as(revoked, request, "{}").is(401)
		f.as("", request, "{}", "Cookie", revokedCookie).is(401)
		for role, token := range tokens {
			for _, a := range []answer{f.as(token, request, "{}"), f.as("", request, "{}", "Cookie", cookies[role])} {
				if !strings.Contains(allowed, string(role[:1])) {
					a.is(403)
				} else if a.status == 401 || a.status == 403 || a.status >= 500 {
					t.Errorf("%s as %s: %d %s", request, role, a.status, a.body)
				}
			}
		}
	}
}

func TestEditorsKeepToTheirLocales(t *testing.T) {
	f := start(t)
	polish := f.token("polish-team", access.Editor, "PL")
	f.call("PUT /api/messages", `{"locale":"de","key":"bye","message":"Ade"}`).is(200)

	f.as(polish, "PUT /api/messages", `{"locale":"de","key":"bye","message":"Pa"}`).is(403, "only pl")
	f.as(polish, "DELETE /api/messages?locale=DE&key=bye", "").is(403)
	f.as(polish, "POST /api/history/1/undo", "").is(403)
	f.as(polish, "POST /api/import?locale=de&overwrite", `{"bye":"Pa"}`).is(403)
	german := strings.Replace(f.as(polish, "GET /api/export?locale=de&format=po", "").is(200).body, "Ade", "Pa", 1)
	f.as(polish, "POST /api/import?format=po&overwrite", german).is(403)
	f.as(polish, "POST /api/import?format=po&locale=pl&overwrite", german).is(422)
	f.shows("de", "bye", "Ade")

	f.as(polish, "PUT /api/messages", `{"locale":"pl","key":"bye","message":"Pa","author":"somebody else"}`).is(200, `"author":"polish-team"`)
	for _, l := range decode[struct{ Locales []localeInfo }](f.as(polish, "GET /api/locales", "").is(200)).Locales {
		if l.Editable != (l.Locale == "pl") {
			t.Errorf("%s: editable is %v", l.Locale, l.Editable)
		}
	}
}

func TestSessions(t *testing.T) {
	f := start(t)
	set := f.as("", "POST /api/session", `{"token":"`+ownerToken+`"}`, "X-Forwarded-Proto", "https").is(200).header.Get("Set-Cookie")
	c := must(http.ParseSetCookie(set))
	if !c.HttpOnly || !c.Secure || c.SameSite != http.SameSiteStrictMode || c.Path != "/api/" || strings.Contains(set, ownerToken) {
		t.Errorf("the cookie is %s", set)
	}

	cookie, peer := f.signIn(ownerToken), f.peer(ownerToken)
	peer.as("", "GET /api/session", "", "Cookie", cookie).is(200, `"name":"owner"`)
	f.peer("a new token").as("", "GET /api/stats", "", "Cookie", cookie).is(401)
	peer.as("", "DELETE /api/session", "", "Cookie", cookie).is(204)
	f.as("", "GET /api/session", "", "Cookie", cookie).is(200, `"user":null`)
}

func TestSitesOnOneHostShareTheCookie(t *testing.T) {
	shop := start(t)
	blog := startBeside(t)
	next := func(a answer) string {
		cookie, _, _ := strings.Cut(a.header.Get("Set-Cookie"), ";")
		return cookie
	}
	first := shop.signIn(shop.token("ada", access.Editor))
	both := next(blog.as("", "POST /api/session", `{"token":"`+ownerToken+`"}`, "Cookie", first).is(200))
	shop.as("", "GET /api/session", "", "Cookie", both).is(200, `"name":"ada"`)
	blog.as("", "GET /api/session", "", "Cookie", both).is(200, `"name":"owner"`)

	if left := next(blog.as("", "DELETE /api/session", "", "Cookie", both).is(204)); left != first {
		t.Errorf("signing out of one site leaves %q, want %q", left, first)
	}
	blog.as("", "GET /api/stats", "", "Cookie", both).is(401)
	shop.as("", "POST /api/session", `{"token":"`+ownerToken+`"}`, "Cookie", both).is(200)
	shop.as("", "GET /api/locales", "", "Cookie", first).is(401) // the second person ended the first one's session
}

func TestATabActsOnlyForItsUser(t *testing.T) {
	f := start(t)
	cookie := f.signIn(f.token("Zoë", access.Editor))
	const edit = `{"locale":"de","key":"bye","message":"Ade"}`
	f.as("", "PUT /api/messages", edit, "Cookie", cookie, userHeader, "ada").is(401, "Zoë has signed in")
	f.as("", "PUT /api/messages", edit, userHeader, "ada").is(401, "session has ended")
	f.shows("de", "bye", "Tschüss")
	f.as("", "PUT /api/messages", edit, "Cookie", cookie, userHeader, "Zo%C3%AB").is(200)
}

func TestOtherOriginsAreRefused(t *testing.T) {
	f := start(t)
	cookie := f.signIn(ownerToken)
	for _, tc := range []struct {
		header, value string
		status        int
	}{
		{"Sec-Fetch-Site", "cross-site", 403},
		{"Sec-Fetch-Site", "same-site", 403}, // the public listener, on another port
		{"Sec-Fetch-Site", "same-origin", 200},
		{"Origin", "http://127.0.0.1:1", 403},
		{"Origin", "null", 403}, // a preview
		{"Origin", f.url, 200},
	} {
		f.as("", "POST /api/invalidate", "{}", "Cookie", cookie, tc.header, tc.value).is(tc.status)
		f.as("", "GET /api/tokens", "", "Cookie", cookie, tc.header, tc.value).is(tc.status)
		f.as("", "POST /api/session", `{"token":"`+ownerToken+`"}`, tc.header, tc.value).is(tc.status)
	}
}

func TestGuessingIsLimitedAndLocksNobodyOut(t *testing.T) {
	f := start(t)
	named := f.token("polish-team", access.Editor)
	guess := func() answer { return f.as("", "POST /api/session", `{"token":"wrong"}`) }
	for range failureBurst {
		guess().is(401)
	}
	// The bucket refills meanwhile on a slow machine.
	for tries := 0; ; tries++ {
		began := time.Now()
		if a := guess(); a.status == 429 {
			if a.is(429).header.Get("Retry-After") == "" || time.Since(began) < guessDelay {
				t.Error("the refusal has no Retry-After, or was not held back")
			}
			break
		} else if tries > failureBurst {
			t.Fatal("guessing is not limited")
		}
	}
	f.call("GET /api/stats", "").is(200)
	f.signIn(named)
}

func TestNumbersOutliveTheDatabase(t *testing.T) {
	f := start(t)
	scraper, unseen, gone := f.token("scraper", access.Metrics), f.token("unseen", access.Metrics), f.token("gone", access.Metrics)
	cookie := f.signIn(ownerToken)
	f.as(scraper, "GET /metrics", "").is(200, "weir_database_up 1")
	f.as(gone, "GET /metrics", "").is(200)
	f.as("", "GET /api/stats", "", "Cookie", cookie).is(200)
	f.call("DELETE /api/tokens?name=gone", "").is(204)
	f.Store.Close()

	f.call("GET /api/stats", "").is(200, `"database_down":true`)
	f.as(scraper, "GET /metrics", "").is(200, "weir_database_up 0")
	f.as("", "GET /api/stats", "", "Cookie", cookie).is(200)
	f.as(unseen, "GET /metrics", "").is(503)
	f.as(gone, "GET /metrics", "").is(503)
	f.as("", "GET /api/messages", "", "Cookie", cookie).is(503)
	if a := f.call("PUT /api/messages", `{"locale":"de","key":"bye","message":"Ade"}`).is(503); strings.Contains(a.body, "sql") {
		t.Errorf("the cause leaks: %s", a.body)
	}
}

func TestTokens(t *testing.T) {
	f := start(t)
	secret := decode[struct{ Token string }](f.call("POST /api/tokens", `{"name":"<b>a/b</b>","role":"editor","locales":["DE"]}`).is(201)).Token
	f.as(secret, "PUT /api/messages", `{"locale":"de","key":"bye","message":"Ade"}`).is(200)
	if a := f.call("GET /api/tokens", "").is(200, `"locales":["de"]`); strings.Contains(a.body, secret) {
		t.Error("the list shows the secret")
	}
	for body, status := range map[string]int{
		`{"name":"<b>a/b</b>","role":"admin"}`:          409,
		`{"name":"","role":"admin"}`:                    422,
		`{"name":"Owner","role":"editor"}`:              422,
		`{"name":"#1","role":"editor"}`:                 422,
		`{"name":"a\nb","role":"editor"}`:               422,
		`{"name":"x","role":"root"}`:                    422,
		`{"name":"x","role":"admin","locales":["de"]}`:  422,
		`{"name":"x","role":"editor","locales":["fr"]}`: 422,
		`{"name":"x","role":"editor","locale":"de"}`:    400,
	} {
		f.call("POST /api/tokens", body).is(status)
	}
	f.call("DELETE /api/tokens?name=%3Cb%3Ea/b%3C/b%3E", "").is(204)
	f.call("DELETE /api/tokens?name=nobody", "").is(404)
}

func TestOwnerTokenIsMadeOnce(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	var tokens [8]string
	var made atomic.Int32
	var wg sync.WaitGroup
	for i := range tokens {
		wg.Go(func() {
			token, created, err := OwnerToken(dir)
			if tokens[i] = token; err != nil {
				t.Error(err)
			} else if created {
				made.Add(1)
			}
		})
	}
	wg.Wait()
	path := filepath.Join(dir, tokenFile)
	for _, token := range tokens {
		if len(token) < 26 || token+"\n" != string(must(os.ReadFile(path))) {
			t.Errorf("%q is not the stored token", token)
		}
	}
	if files := must(filepath.Glob(path + "*")); made.Load() != 1 || len(files) != 1 {
		t.Errorf("made %d times, leaving %v", made.Load(), files)
	}
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the mode is %o", mode)
	}
}
