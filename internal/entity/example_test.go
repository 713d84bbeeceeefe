package entity_test

import (
	"fmt"

	"github.com/weir/weir/internal/entity"
	"github.com/valyala/fasthttp"
)

func Example() {
	body := entity.NewBody([]byte("Hello"), nil)

	var first, second fasthttp.RequestCtx
	body.Send(&first, entity.Accepts(&first.Request.Header))
	second.Request.Header.SetBytesV("If-None-Match", first.Response.Header.Peek("ETag"))
	body.Send(&second, entity.Accepts(&second.Request.Header))

	fmt.Println(first.Response.StatusCode(), second.Response.StatusCode())
	// Output: 200 304
}
