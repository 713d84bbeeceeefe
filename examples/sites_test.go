package examples_test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/internal/testenv"
)

func TestSiteServesItsPageAndForm(t *testing.T) {
	t.Parallel()
	s := runSite(t, build(t, "site"), t.TempDir())
	post := func(want int, form string) string {
		return send(t, want, http.MethodPost, s.public+"/fr/reserver", form, "Content-Type", "application/x-www-form-urlencoded")
	}

	shows(t, get(t, s.public), "3 seats left on March 8, 2027")
	shows(t, get(t, s.public, "Accept-Language", "fr-CA"), "Il reste 3 places le 8 mars 2027", `href="/fr/reserver"`)
	shows(t, post(http.StatusUnprocessableEntity, "email=ada"), `value="ada"`, "Cette adresse e-mail est incorrecte.")
	shows(t, post(http.StatusOK, "email=ada@example.com"), "Votre place est réservée.")

	s.api(t, http.MethodPut, "/api/messages", `{"locale": "fr", "key": "title", "message": "Atelier thé"}`)
	shows(t, get(t, s.public+"/fr/"), "<h1>Atelier thé</h1>")
}

func TestMovedSiteKeepsItsTextOnTwoServers(t *testing.T) {
	t.Parallel()
	redis := "WEIR_REDIS=" + testenv.Redis(t).URL
	binary, dataDir := build(t, "from-go-i18n"), t.TempDir()
	one, two := runSite(t, binary, dataDir, redis), runSite(t, binary, dataDir, redis)

	// These pages as the shop served them with Fiber, go-i18n 2.7 and html/template, less blank lines.
	before, err := os.ReadFile("from-go-i18n/testdata/go-i18n.txt")
	if err != nil {
		t.Fatal(err)
	}
	var after string
	for _, locale := range []string{"en", "pl"} {
		for _, product := range []string{"1?name=Zo%C3%AB", "2", "3"} {
			after += get(t, two.public+"/"+locale+"/products/"+product)
		}
	}
	if !slices.Equal(lines(after), lines(string(before))) {
		t.Errorf("the pages have changed:\n%s", after)
	}

	// The roll call goes over Redis, so this shows that the servers share more than their database.
	testenv.Eventually(t, "both servers answer the roll call", func() bool {
		return strings.Count(one.api(t, http.MethodGet, "/api/servers", ""), `"answered":true`) == 2
	})
	one.api(t, http.MethodPut, "/api/messages", `{"locale": "pl", "key": "Price", "message": "Tylko {Price}"}`)
	testenv.Eventually(t, "the other server shows the edit", func() bool {
		return strings.Contains(get(t, two.public+"/pl/products/2"), "Tylko 49,00\u00a0€")
	})
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}
