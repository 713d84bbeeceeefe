package app_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"testing/fstest"

	"github.com/weir/weir/app"
)

func Example() {
	data, err := os.MkdirTemp("", "weir")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(data)

	site, err := app.New(app.Config{
		Files: fstest.MapFS{ // usually os.DirFS("site")
			"locales/en.json":    {Data: []byte(`{"product": "Product {id}"}`)},
			"locales/de.json":    {Data: []byte(`{"product": "Produkt {id}"}`)},
			"views/product.html": {Data: []byte(`<h1>{{t "product" "id" .}}</h1>`)},
		},
		Addr: "127.0.0.1:0", AdminAddr: "127.0.0.1:0", DataDir: data,
	})
	if err != nil {
		log.Fatal(err)
	}
	site.Page("/products/:id", "product", func(_ context.Context, r *app.Request) (any, error) {
		return r.Param("id"), nil
	})

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		<-site.Ready()
		res, err := http.Get("http://" + site.Addr() + "/de/products/7")
		if err != nil {
			log.Fatal(err)
		}
		defer res.Body.Close()
		page, _ := io.ReadAll(res.Body)
		fmt.Println(string(page))
	}()
	if err := site.Run(ctx); err != nil {
		log.Fatal(err)
	}
	// Output: <h1>Produkt 7</h1>
}
