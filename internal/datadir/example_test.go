package datadir_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/weir/weir/internal/datadir"
)

func Example() {
	dir, _ := os.MkdirTemp("", "weir")
	defer os.RemoveAll(dir)

	if err := datadir.Make(filepath.Join(dir, ".weir")); err != nil {
		log.Fatal(err)
	}
	ignored, _ := os.ReadFile(filepath.Join(dir, ".weir", ".gitignore"))
	fmt.Printf("%s", ignored)
	// Output: *
}
