package scaffold_test

import (
	"fmt"
	"log"
	"os"

	"github.com/weir/weir/cmd/weir/internal/scaffold"
)

func Example() {
	dir, _ := os.MkdirTemp("", "weir")
	defer os.RemoveAll(dir)

	if err := scaffold.Write(dir, scaffold.Config{Go: true, Module: "example.com/shop"}); err != nil {
		log.Fatal(err)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		fmt.Println(entry.Name())
	}
	// Output:
	// .gitignore
	// content
	// data
	// go.mod
	// locales
	// main.go
	// main_test.go
	// static
	// teas.go
	// teas_test.go
	// views
	// weir.yaml
}
