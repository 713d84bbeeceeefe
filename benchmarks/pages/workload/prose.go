package workload

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing/fstest"
)

// author writes a site whose text is seeded and made of the demo's words, in their natural frequency.
type author struct {
	*Workload
	random   *rand.Rand
	words    []string
	messages map[string]string
}

func newAuthor(name, title string) *author {
	english := regexp.MustCompile(`: "[^{"]*"`).FindAllString(string(reference().Files["locales/en.json"].Data), -1)
	return &author{
		Workload: &Workload{Name: name, Title: title, Files: fstest.MapFS{}, View: "page", Paths: []string{"/page"}, Locales: []string{"en"}},
		random:   rand.New(rand.NewPCG(1, 2)),
		words:    regexp.MustCompile(`[A-Za-z]+`).FindAllString(strings.Join(english, " "), -1),
		messages: map[string]string{},
	}
}

func (a *author) text(words int) string {
	picked := make([]string, words)
	for i := range picked {
		picked[i] = a.words[a.random.IntN(len(a.words))]
	}
	return strings.Join(picked, " ")
}

// t adds a constant message and returns the action that shows it.
func (a *author) t(words int) string {
	key := fmt.Sprint("m", len(a.messages))
	a.messages[key] = a.text(words)
	return `{{t "` + key + `"}}`
}

// repeat joins n results of write.
func repeat(n int, write func() string) string {
	var b strings.Builder
	for range n {
		b.WriteString(write() + "\n")
	}
	return b.String()
}

// document wraps body in a head, a menu of so many links and a footer.
func (a *author) document(links int, body string) string {
	menu := repeat(links, func() string {
		return `<li><a href="{{url "/` + strings.ToLower(a.text(1)) + `"}}">` + a.t(2) + "</a></li>"
	})
	return `<!doctype html>
<html lang="{{locale}}" dir="{{dir}}">
<head><meta charset="utf-8"><title>` + a.t(4) + `</title><meta name="description" content="` + a.t(14) + `"></head>
<body>
<nav><ul>
` + menu + "</ul></nav>\n<main>\n<h1>" + a.t(5) + "</h1>\n" + body + "</main>\n<footer><p>" + a.t(20) + "</p></footer>\n</body>\n</html>\n"
}

func (a *author) finish(view string, data any) *Workload {
	catalog, _ := json.Marshal(a.messages)
	a.set("locales/en.json", string(catalog))
	a.set("views/page.html", view)
	a.Data = data
	return a.Workload
}
