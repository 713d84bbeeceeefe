package release_test

import (
	"fmt"
	"testing/fstest"

	"github.com/weir/weir/internal/release"
)

func Example() {
	files := fstest.MapFS{
		"locales/en.json":        {Data: []byte(`{"hello": "Hello"}`)},
		"views/pages/index.html": {Data: []byte(`{{t "hello"}}`)},
	}
	config := release.Config{Files: files, Settings: func() (release.Settings, error) { return release.Settings{}, nil }}
	first, err := release.Load(config, nil)
	fmt.Println(first.Pages[0].Path, err)

	second, _ := release.Load(config, first)
	fmt.Println("catalogs shared:", second.Messages == first.Messages)

	delete(files, "locales/en.json")
	_, err = release.Load(config, second)
	fmt.Println(err)
	// Output:
	// / <nil>
	// catalogs shared: true
	// locales: has gone; if that is meant, restart the server
}
