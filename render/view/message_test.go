package view

import (
	"testing"

	"github.com/weir/weir/i18n"
)

func TestTheContextArgumentOfI18next(t *testing.T) {
	type gender string
	files := folder(texts{"en.json": `{"friend": "friend", "friend_male": "boyfriend", "friend_female": "girlfriend", "pet_cat": "cat"}`})
	messages := must(i18n.New(i18n.Config{Files: files, Format: "i18next"}))
	defer messages.Close()
	table := messages.Table("en")
	data := map[string]any{"Male": "male", "Typed": gender("female"), "Pet": "cat"}
	for source, want := range (texts{
		`{{t "friend" "context" "male"}} {{rich "friend" "context" "female" "x" .Male}}`: "boyfriend girlfriend",
		`{{t "friend" "context" .Male}} {{t "friend" "context" .Typed}}`:                 "boyfriend " + table.T("friend", "context", gender("female")),
		`{{t "friend" "context" .Absent}} {{t "friend" "context" "robot"}}`:              "friend friend",
		`{{t "friend" (dict "context" .Male)}} {{tc "female" "friend" "context" .Male}}`: "boyfriend girlfriend",
		`{{t "pet" "context" "cat"}} {{t "pet" "context" .Pet}}`:                         "cat cat",
	}) {
		set := load(t, Config{}, texts{"page.html": source})
		if got := render(t, set.Views()[0], Scope{Table: table}, data); got != want {
			t.Errorf("%s = %q, want %q", source, got, want)
		}
		if problems := set.Check(table); len(problems) > 0 {
			t.Errorf("%s: %v", source, problems)
		}
	}

	icu := catalog(t, map[string]texts{"en": {"friend": "{context} friend", "friend_male": "boyfriend"}})
	set := load(t, Config{}, texts{"page.html": `{{t "friend" "context" .Male}}`})
	if got := render(t, set.Views()[0], Scope{Table: icu.Table("en")}, data); got != "male friend" {
		t.Errorf("in ICU, context is an ordinary argument, but got %q", got)
	}
}
