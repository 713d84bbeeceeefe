package static_test

import (
	"fmt"
	"log"
	"log/slog"
	"testing/fstest"

	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/internal/web/static"
	"github.com/valyala/fasthttp"
)

func Example() {
	folder, err := static.Load(fstest.MapFS{"site.css": {Data: []byte("h1 {}")}}, encoded.NewCompressor(), slog.Default())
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
