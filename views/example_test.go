package views_test

import (
	"fmt"
	"io/fs"

	"github.com/weir/weir/views"
)

func Example() {
	pages, _ := fs.Glob(views.Errors, "views/errors/*")
	fmt.Println(pages)
	// Output: [views/errors/404.html views/errors/4xx.html views/errors/500.html views/errors/busy.html views/errors/head.html]
}
