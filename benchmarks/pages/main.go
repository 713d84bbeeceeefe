// Command pages compares Weir with Fiber on html/template, templ and quicktemplate, and its page
// cache with Varnish and nginx. It refuses to time stacks whose pages differ.
package main

import (
	"flag"
	"fmt"
	"log"
	"regexp"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/proc"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/weir/weir/internal/testenv"
)

var (
	runs   = flag.Int("runs", 5, "interleaved runs to take the median of")
	length = flag.Duration("run", 500*time.Millisecond, "length of a run")
	only   = flag.String("only", "", "regular expression that picks among render, reference, cached, signed-in, shop and the names of the breadth pages")
)

// libraries are the stacks with go-i18n, of which the fastest is the one to beat.
var libraries = []string{"quicktemplate", "templ", "html/template"}

func main() {
	flag.Parse()
	log.SetFlags(0)
	var err error
	testenv.Scoped(func(t testing.TB) { err = run(t) })
	if err != nil {
		log.Fatal(err)
	}
}

func run(t testing.TB) error {
	picked, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	all := workload.All()
	b := &bench{t: t, scratch: t.TempDir()}
	if err := b.build(all); err != nil {
		return err
	}
	if err := proc.PinSelf(); err != nil {
		return err
	}
	fmt.Printf("Medians of %d interleaved runs of %v; server and generator on a core each.\n", *runs, *length)

	var breadth []*workload.Workload
	for _, w := range all[1:] {
		if picked.MatchString(w.Name) {
			breadth = append(breadth, w)
		}
	}
	for _, part := range []struct {
		picked bool
		report func() error
	}{
		{picked.MatchString("render"), func() error { return b.reportRender(all[0]) }},
		{picked.MatchString("reference"), func() error { return b.reportReference(all[0]) }},
		{len(breadth) > 0, func() error { return b.reportBreadth(breadth) }},
		{picked.MatchString("cached"), func() error { return b.reportCached(all[0]) }},
		{picked.MatchString("signed-in"), func() error { return b.reportSignedIn(all[0]) }},
		{picked.MatchString("shop"), func() error { return b.reportShop(workload.ShopProducts()) }},
	} {
		if part.picked {
			if err := part.report(); err != nil {
				return err
			}
		}
	}
	return nil
}
