// Command memory measures what the weir command holds for a large site, over a crawl of every page, a reload and
// another crawl, and how long a start and a reload take. The server has one core.
//
//	go run ./memory [-large] [-weir another/weir]
package main

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/weir/weir/benchmarks/internal/proc"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/internal/testenv"
)

var (
	large  = flag.Bool("large", false, "also measure 100 locales × 50,000 messages × 2,000 views, which takes minutes")
	binary = flag.String("weir", "", "the weir command to measure; by default it is built from this checkout")
)

const (
	adminToken = "the-token-of-the-memory-benchmark"
	crawlers   = 4
	// containerLimit is what the weir command sets for itself in a container of 256 MiB.
	containerLimit = "GOMEMLIMIT=204MiB"
)

func main() { rig.Main(rig.Table{Name: "memory", Print: printMemory}) }

func printMemory(t testing.TB) {
	if *binary == "" {
		*binary = filepath.Join(t.TempDir(), "weir")
		build := exec.Command("go", "build", "-o", *binary, "./cmd/weir")
		build.Dir, build.Stderr = testenv.Root(t), os.Stderr
		rig.Check(build.Run())
	}
	rig.Heading("Resident memory in MiB, and times in ms. The reload follows a change to one catalog.",
		"Site", "At start", "After a crawl", "Peak", "Start", "Reload", "Reload ÷ start", "Reload of the default locale", "Reload of the layout")
	mid := site{dir: t.TempDir(), locales: allLocales[:50], messages: 10_000, views: 200}
	mid.generate()
	measure(t, mid)
	measure(t, mid, containerLimit)
	if *large {
		big := site{dir: t.TempDir(), locales: allLocales, messages: 50_000, views: 2_000}
		big.generate()
		measure(t, big)
	}
}

// A run is one server for one site.
type run struct {
	site
	*proc.Server
	addr, admin string
}

func start(t testing.TB, s site, env []string) (*run, time.Duration) {
	r := &run{site: s, addr: testenv.FreeAddr(t), admin: testenv.FreeAddr(t)}
	cmd := exec.Command(*binary, "serve", s.dir, "--addr", r.addr, "--admin-addr", r.admin, "--data-dir", t.TempDir())
	cmd.Env = append(append(os.Environ(), "GOGC=", "GOMEMLIMIT=", "WEIR_ADMIN_TOKEN="+adminToken), env...)
	begun := time.Now()
	r.Server = rig.Must(proc.Start(cmd, r.addr))
	rig.Must(r.get(s.path(0)))
	return r, time.Since(begun)
}

func measure(t testing.TB, s site, env ...string) {
	r, started := start(t, s, env)
	defer r.Stop()
	atStart, _ := r.memory()
	r.crawl()
	crawled, _ := r.memory()
	reloaded := r.reload(s.locales[1], func(mark string) { s.writeCatalog(s.locales[1], mark) })
	reloadedDefault := r.reload(s.locales[0], func(mark string) { s.writeCatalog(s.locales[0], mark) })
	reloadedLayout := r.reload(s.locales[0], s.writeLayout)
	r.crawl()
	_, peak := r.memory()
	fmt.Printf("| %s | %d | %d | %d | %d | %d | %.2f | %d | %d |\n", strings.Join(append([]string{s.String()}, env...), ", "),
		atStart, crawled, peak, started.Milliseconds(), reloaded.Milliseconds(), reloaded.Seconds()/started.Seconds(), reloadedDefault.Milliseconds(), reloadedLayout.Milliseconds())
}

func (r *run) memory() (residentMiB, peakMiB int64) {
	resident, peak, err := r.Memory()
	rig.Check(err)
	return resident >> 20, peak >> 20
}

// reload returns the median time of three reloads, each after a change that puts a mark on the locale's pages.
func (r *run) reload(locale string, change func(mark string)) time.Duration {
	var times []time.Duration
	for range 3 {
		mark := fmt.Sprint(" #", time.Now().UnixNano())
		change(mark)
		request := rig.Must(http.NewRequest(http.MethodPost, "http://"+r.admin+"/api/invalidate", strings.NewReader("{}")))
		request.Header = http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/json"}}
		begun := time.Now()
		rig.Must(rig.Send(client, request))
		times = append(times, time.Since(begun))
		if page := rig.Must(r.get("/" + locale + "/p0")); !strings.Contains(page, mark) {
			panic("the page does not show the changed file")
		}
	}
	return time.Duration(sample.Percentile(times, 50) * float64(time.Millisecond))
}

func (r *run) crawl() {
	var next atomic.Int64
	var group errgroup.Group
	for range crawlers {
		group.Go(func() error {
			for page := int(next.Add(1) - 1); page < r.pages(); page = int(next.Add(1) - 1) {
				if _, err := r.get(r.path(page)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	rig.Check(group.Wait())
}

// get waits out a refusal, which the limiter may give while the machine has other work.
func (r *run) get(path string) (body string, err error) {
	for range 100 {
		if body, err = rig.Send(client, rig.Must(http.NewRequest(http.MethodGet, "http://"+r.addr+path, nil))); !errors.Is(err, rig.ErrRefused) {
			break
		}
		time.Sleep(50 * time.Millisecond)
	}
	return body, err
}

// client asks for gzip, as crawlers do.
var client = &http.Client{Timeout: time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: crawlers}}
