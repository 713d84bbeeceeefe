// Package rig runs Weir, and the per-string design that it replaces, as processes on a real Redis.
package rig

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/weir/weir/internal/testenv"
)

const serveArgument = "serve-for-the-benchmark"

// A Table is one measurement, which prints its result.
type Table struct {
	Name  string
	Print func(testing.TB)
}

// Main is a benchmark's main function. It prints the tables that the flag -only names, or serves if [Start] began the process.
func Main(tables ...Table) {
	if len(os.Args) == 3 && os.Args[1] == serveArgument {
		runServer(os.Args[2])
		return
	}
	var names []string
	for _, table := range tables {
		names = append(names, table.Name)
	}
	only := flag.String("only", strings.Join(names, ","), "the tables to print")
	flag.Parse()
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			log.Fatalf("-only: there is no table %q", name)
		}
		testenv.Scoped(tables[i].Print)
	}
}

// Heading starts a Markdown table.
func Heading(title string, columns ...string) {
	fmt.Printf("\n%s\n\n| %s |\n|---|%s\n", title, strings.Join(columns, " | "), strings.Repeat("--:|", len(columns)-1))
}

// Must is Check for a call with a result.
func Must[T any](v T, err error) T {
	Check(err)
	return v
}

// Check panics rather than exits, so that the servers are stopped on the way out.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}
