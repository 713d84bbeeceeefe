package splice_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"

	"github.com/weir/weir/render/view/internal/splice"
)

func Example() {
	var dictionary splice.Dictionary
	before, after := dictionary.Add("<h1>Hello, "), dictionary.Add("!</h1>")

	var page splice.Page
	page.Reset(&dictionary)
	page.WriteRun(before)
	page.Bytes = append(page.Bytes, "Ada"...)
	page.WriteRun(after)

	text, _ := gzip.NewReader(bytes.NewReader(page.AppendGzip(nil)))
	_, _ = io.Copy(os.Stdout, text)
	// Output: <h1>Hello, Ada!</h1>
}
