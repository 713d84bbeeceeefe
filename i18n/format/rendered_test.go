package format_test

import (
	"maps"
	"testing"
)

type rendering struct {
	locale, key string
	args        []any
	want        string
}

// checkRendered covers the sets that have no expected.jsonl.
func checkRendered(t *testing.T, set string, counts map[string]int, cases []rendering) {
	c := loadCorpus(t, set, "")
	got := map[string]int{}
	for locale, entries := range c.Locales {
		got[locale] = len(entries)
	}
	if !maps.Equal(got, counts) {
		t.Errorf("counts are %v, want %v", got, counts)
	}
	all := messagesOf(c)
	for _, r := range cases {
		m := all[[3]string{r.locale, "", r.key}]
		if m == nil {
			t.Errorf("%s has no %q", r.locale, r.key)
		} else if text, err := m.Format(r.args...); text != r.want || err != nil {
			t.Errorf("%s %s = %q, %v; want %q", r.locale, r.key, text, err, r.want)
		}
	}
}

func with(args ...any) []any { return args }

func TestCorpusXLIFF12(t *testing.T) {
	const comments, edit = "post.num_comments", "title.edit_post"
	checkRendered(t, "xliff-1.2", map[string]int{"ar": 108, "de": 108, "en": 108, "fr": 107, "ja": 71, "pl": 78, "pt-BR": 108, "ru": 108}, []rendering{
		{"de", "note", nil, "HINWEIS"},
		{"ja", "note", nil, "ノート"},
		{"ar", "note", nil, "ملاحظة"},
		{"en", "http_error.name", with("status_code", 404), "Error 404"},
		{"ru", "http_error.name", with("status_code", 500), "Ошибка 500"},
		{"en", edit, with("id", 1200), "Edit post #1,200"},
		{"de", edit, with("id", 1200), "Beitrag #1.200 bearbeiten"},
		{"fr", edit, with("id", 7), "Modifier l'article #7"},
		{"pl", edit, with("id", 7), "Edytuj artykuł #7"},
		{"en", comments, with("count", 0), "0 comments"},
		{"en", comments, with("count", 1), "1 comment"},
		{"de", comments, with("count", 2), "2 Kommentare"},
		{"fr", comments, with("count", 0), "0 commentaire"},
		{"pt-BR", comments, with("count", 0), "0 comentário"},
		{"pt-BR", comments, with("count", 2), "2 comentários"},
		{"ja", comments, with("count", 3), "3 コメント"},
		{"pl", comments, with("count", 1), "1 komentarz"},
		{"ru", comments, with("count", 21), "21 комментарий"},
		{"ru", comments, with("count", 22), "22 комментария"},
		{"ru", comments, with("count", 11), "11 комментариев"},
	})
}

func TestCorpusXLIFF20(t *testing.T) {
	const records = "listing_details_box.showing_records"
	ada := with("name", "Ada")
	checkRendered(t, "xliff-2.0", map[string]int{"de": 357, "en": 428, "fr": 429, "pl": 224, "pt-BR": 0, "ru": 428}, []rendering{
		{"de", "content.deleted_successfully", nil, "Inhalt erfolgreich gelöscht"},
		{"en", "general.greeting", ada, "Hey, Ada!"},
		{"de", "general.greeting", ada, "Hallo, Ada!"},
		{"pl", "general.greeting", ada, "Witaj Ada"},
		{"ru", "general.greeting", ada, "Привет, Ada!"},
		{"en", "collection.add_item", ada, "Add a new item to 'Ada'"},
		{"de", "collection.add_item", ada, "Objekt zu Ada hinzufügen "},
		{"fr", "collection.add_item", ada, "Ajouter un nouvel élément à 'Ada'"},
		{"pl", "collection.add_item", ada, "Dodaj nowy element do 'Ada'"},
		{"en", "http_error.name", with("status_code", 404), "Error 404"},
		{"fr", "http_error.name", with("status_code", 404), "Erreur 404"},
		{"en", records, with("current", 5, "total", 1200), "Showing records 5 of 1200"},
		{"de", records, with("current", 5, "total", 9), "Anzeige Records 5 von 9"},
		{"ru", records, with("current", 5, "total", 9), "Показано 5 из 9 записей"},
		{"de", "caption.new_contenttype", with("contenttype", "Seite"), "Seite anlegen"},
		{"fr", "caption.new_contenttype", with("contenttype", "lien"), "Nouveau lien"},
		{"en", "label.remembermeduration", with("duration", 30), "Remember me? (30 days)"},
		{"fr", "general.phrase.written-by-on", with("name", "Ada", "date", "8 mars"), "Écrit par Ada le 8 mars."},
		{"de", "listing_details_box.name", with("name", "Seiten", "singularName", "Seite"), "Name: Seiten (singular: Seite)"},
		{"ru", "general.phrase.search-results-for", nil, `Результаты поиска по запросу "% search%".`},
	})
}

func TestCorpusARB(t *testing.T) {
	const stops, item = "craneFlyStops", "demoTwoPaneItemDetails"
	n := func(count int) []any { return with("numberOfStops", count) }
	checkRendered(t, "arb", map[string]int{"ar": 826, "de": 826, "en": 802, "fr": 826, "ja": 826, "pl": 826, "pt-BR": 826, "ru": 826}, []rendering{
		{"de", "deselect", nil, "Auswahl aufheben"},
		{"pt-BR", "deselect", nil, "Desmarcar"},
		{"en", item, with("value", 3), "Item 3 details"},
		{"fr", item, with("value", 3), "Détails de l'élément 3"},
		{"ja", item, with("value", 3), "アイテム 3 の詳細"},
		{"ar", item, with("value", 3), "تفاصيل العنصر 3"},
		{"en", stops, n(0), "Nonstop"},
		{"en", stops, n(1), "1 stop"},
		{"en", stops, n(2), "2 stops"},
		{"de", stops, n(2), "2\u00a0Zwischenstopps"},
		{"fr", stops, n(0), "Sans escale"},
		{"pt-BR", stops, n(3), "3 escalas"},
		{"ja", stops, n(2), "乗継: 2 回"},
		{"pl", stops, n(22), "22\u00a0przesiadki"},
		{"pl", stops, n(5), "5\u00a0przesiadek"},
		{"ru", stops, n(3), "3 пересадки"},
		{"ru", stops, n(11), "11 пересадок"},
		{"ar", stops, n(1), "محطة واحدة"},
		{"ar", stops, n(2), "محطتان (2)"},
		{"ar", stops, n(3), "3\u200f محطات"},
	})
}
