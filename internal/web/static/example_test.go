package static_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/static"
	"github.com/valyala/fasthttp"
)

func Example() {
	folder, err := static.Load(static.Config{Files: fstest.MapFS{"site.css": {Data: []byte("h1 {}")}}, Compressor: encoded.NewCompressor()})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(folder.URL("site.css"))

	var ctx fasthttp.RequestCtx
	_ = folder.Find("/static/site.css").Send(&ctx)
	fmt.Printf("%s\n", ctx.Response.Body())
	// Output:
	// /static/site.css?v=2612b26e463f <nil>
	// h1 {}
}
