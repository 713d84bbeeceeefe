package encoded_test

import (
	"fmt"

	"github.com/weir/weir/internal/web/encoded"
	"github.com/valyala/fasthttp"
)

func Example() {
	body := encoded.NewBody([]byte("Hello"), nil)

	var first, second fasthttp.RequestCtx
	body.Send(&first, encoded.Accepts(&first.Request.Header))
	second.Request.Header.SetBytesV("If-None-Match", first.Response.Header.Peek("ETag"))
	body.Send(&second, encoded.Accepts(&second.Request.Header))

	fmt.Println(first.Response.StatusCode(), second.Response.StatusCode())
	// Output: 200 304
}
