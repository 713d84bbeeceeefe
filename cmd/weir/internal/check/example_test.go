package check_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/weir/weir/app"
	"github.com/weir/weir/cmd/weir/internal/check"
)

func Example() {
	config, _ := app.Config{Files: fstest.MapFS{
		"locales/en.json":        {Data: []byte(`{"hello": "Hello"}`)},
		"views/pages/index.html": {Data: []byte(`{{t "hello"}} {{t "goodbye"}}`)},
	}}.Resolve()
	for _, problem := range check.Site(context.Background(), config, check.Options{}).Problems {
		fmt.Println(problem)
	}
	// Output: views/pages/index.html:1: error: message "goodbye" does not exist [view-message]
}
