// Command soak measures a large site over time: what edits cost in throughput, whether distinct
// URLs stay within the page cache's bound, and whether memory and goroutines stay flat.
//
//	go run ./soak [-only edits,urls,soak] [-soak 10m]
package main

import (
	"context"
	"errors"
	"flag"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weir/weir/benchmarks/internal/rig"
)

var (
	span   = flag.Duration("time", 8*time.Second, "length of each run in the table of edits")
	urls   = flag.Int("urls", 1_000_000, "distinct URLs to request")
	length = flag.Duration("soak", 20*time.Second, "length of the soak")
)

func main() {
	rig.Main(
		rig.Table{Name: "edits", Print: editThroughput},
		rig.Table{Name: "urls", Print: distinctURLs},
		rig.Table{Name: "soak", Print: soak},
	)
}

// visit has eight clients request path(0), path(1), … for as long as more says, and returns how many they got.
func visit(s *rig.Server, path func(int) string, more func(int) bool) (served int, err error) {
	var next, done atomic.Int64
	var clients errgroup.Group
	for range 8 {
		clients.Go(func() error {
			for i := int(next.Add(1) - 1); more(i); i = int(next.Add(1) - 1) {
				_, err := s.Get(path(i))
				for errors.Is(err, rig.ErrRefused) && more(i) {
					time.Sleep(10 * time.Millisecond)
					_, err = s.Get(path(i))
				}
				if errors.Is(err, rig.ErrRefused) {
					return nil
				} else if err != nil {
					return err
				}
				done.Add(1)
			}
			return nil
		})
	}
	err = clients.Wait()
	return int(done.Load()), err
}

// keepBusy visits s for d, and calls eachSecond at the start of every second.
func keepBusy(s *rig.Server, d time.Duration, path func(int) string, eachSecond func()) (served int) {
	ctx, cancel := context.WithTimeout(context.Background(), d)
	defer cancel()
	var visitors errgroup.Group
	visitors.Go(func() (err error) {
		served, err = visit(s, path, func(int) bool { return ctx.Err() == nil })
		return err
	})
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		eachSecond()
	}
	rig.Check(visitors.Wait())
	return served
}
