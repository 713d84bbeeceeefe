package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
)

// version names a release archive or image, with -ldflags "-X main.version=NAME". It need not be a module version.
var version string

type versionCmd struct{}

func (versionCmd) Run(con *console) error {
	_, err := fmt.Fprintf(con.out, "weir %s %s %s/%s\n", cmp.Or(version, moduleVersion()), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return err
}

// moduleVersion is the version that the go command recorded.
func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
}
