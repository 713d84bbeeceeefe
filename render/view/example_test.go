package view_test

import (
	"fmt"
	"log"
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
