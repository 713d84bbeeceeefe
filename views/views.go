package views

import (
	"embed"
	"io/fs"
)

//go:embed errors
var errorFiles embed.FS

// Errors holds the views errors/404, errors/500 and errors/busy, which serve a
// site that has none of its own, and their messages, whose keys start with "weir.".
var Errors = folder(errorFiles, "errors")

func folder(files embed.FS, name string) fs.FS {
	sub, err := fs.Sub(files, name)
	if err != nil {
		panic(err)
	}
	return sub
}
