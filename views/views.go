package views

import (
	"embed"
	"io/fs"
)

var (
	//go:embed errors
	errorFiles embed.FS
	//go:embed demo
	demoFiles embed.FS
)

// Demo is a whole site in five languages: what "weir serve" shows when it has no
// folder, and what "weir new" writes.
var Demo = folder(demoFiles, "demo")

// Errors holds the views errors/404, errors/500 and errors/busy, which serve a
// site that has none of its own, and their messages, whose keys start with "weir.".
// They share the partial errors/head, whose dot is the title.
var Errors = folder(errorFiles, "errors")

func folder(files embed.FS, name string) fs.FS {
	sub, err := fs.Sub(files, name)
	if err != nil {
		panic(err)
	}
	return sub
}
