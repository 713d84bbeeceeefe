package view_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"testing/fstest"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/render/view"
)

func Example() {
	catalog, err := i18n.New(i18n.Config{Files: fstest.MapFS{
		"en.json": {Data: []byte(`{"cart": "<link>{count, plural, one {# item} other {# items}}</link> in your cart"}`)},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer catalog.Close()

	views, err := view.Load(view.Config{Files: fstest.MapFS{
		"layouts/base.html": {Data: []byte(`<p lang="{{locale}}">{{block "content" .}}{{end}}</p>`)},
		"cart.html": {Data: []byte(`{{template "layouts/base" .}}
			{{- define "content"}}{{rich "cart" "count" .N "link" (tag "a" "href" (url "/cart"))}}{{end}}`)},
	}})
	if err != nil {
		log.Fatal(err)
	}

	out := view.NewOutput()
	defer out.Release()
	if err := views.View("cart").Render(out, &view.Scope{Table: catalog.Table("en")}, struct{ N int }{1200}); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", out.Bytes())
	// Output: <p lang="en"><a href="/en/cart">1,200 items</a> in your cart</p>
}

// A site's own handler picks the locale, and sends nothing of a page that fails.
func Example_handler() {
	catalog, err := i18n.New(i18n.Config{Files: fstest.MapFS{
		"en.json": {Data: []byte(`{"hello": "Hello, {name}!"}`)},
		"de.json": {Data: []byte(`{"hello": "Hallo, {name}!"}`)},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer catalog.Close()

	views, err := view.Load(view.Config{Files: fstest.MapFS{
		"hello.html": {Data: []byte(`<h1>{{t "hello" "name" .}}</h1>`)},
	}})
	if err != nil {
		log.Fatal(err)
	}

	hello := func(w http.ResponseWriter, r *http.Request) {
		scope := view.Scope{Table: catalog.Table(catalog.Negotiate(r.Header.Get("Accept-Language")))}
		out := view.NewOutput()
		defer out.Release()
		if err := views.View("hello").Render(out, &scope, r.FormValue("name")); err != nil {
			log.Print(err)
			http.Error(w, "Something went wrong", http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Vary", "Accept-Language")
		_, _ = w.Write(out.Bytes())
	}

	request, response := httptest.NewRequest(http.MethodGet, "/?name=%3CAnn%3E", nil), httptest.NewRecorder()
	request.Header.Set("Accept-Language", "de-AT, en;q=0.5")
	hello(response, request)
	fmt.Println(response.Body)
	// Output: <h1>Hallo, &lt;Ann&gt;!</h1>
}

func ExampleSet_Check() {
	catalog, err := i18n.New(i18n.Config{Files: fstest.MapFS{"en.json": {Data: []byte(`{"hello": "Hello, {name}!"}`)}}})
	if err != nil {
		log.Fatal(err)
	}
	defer catalog.Close()

	views, err := view.Load(view.Config{Files: fstest.MapFS{
		"hello.html": {Data: []byte(`{{t "hello" "user" .}} {{t "bye"}}`)},
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range views.Check(catalog.Table("en")) {
		fmt.Println(problem)
	}
	// Output:
	// hello.html:1: message "bye" does not exist
	// hello.html:1: message "hello" needs the argument "name", but the view gives user
}
