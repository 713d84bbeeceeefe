// Command content measures what a site of many Markdown pages costs to start, to reload and to show.
// It prints a Markdown table.
//
//	go run ./content [-pages 10000] [-runs 5]
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/views"
)

var (
	pages = flag.Int("pages", 10_000, "Markdown files")
	runs  = flag.Int("runs", 5, "starts to take the median of")
)

const section = `## A heading

Some *emphasis*, a [link](/pricing) and [another](post-0.md), in a paragraph of about the length that people write.
It goes on for a second sentence, and then for a third, which ends with ` + "`code`" + `.

- One item
- And another

`

func main() { rig.Main(rig.Table{Name: "content", Print: measure}) }

// writeSite writes the demo with more pages, spread evenly over the locales and over folders of a hundred.
func writeSite(dir string, locales []string) {
	rig.Check(os.CopyFS(dir, views.Demo))
	for i := range *pages {
		locale, n := locales[i%len(locales)], i/len(locales)
		name := filepath.Join(dir, "content", locale, fmt.Sprintf("topic-%d/post-%d.md", n/100, n%100))
		text := fmt.Sprintf("---\ntitle: Page %d\ndescription: What page %[1]d is about\ndate: 2026-%02d-%02d\nslug: %s-%[1]d\ntags: [tea, water]\n---\n%[5]s",
			n, n%12+1, n%28+1, locale, strings.Repeat(section, 16))
		rig.Check(os.MkdirAll(filepath.Dir(name), 0o755))
		rig.Check(os.WriteFile(name, []byte(text), 0o644))
	}
}

func cpuOf(work func()) time.Duration {
	runtime.GC()
	before := metrics.CPUTime()
	work()
	return metrics.CPUTime() - before
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / (1 << 20)
}

func measure(t testing.TB) {
	const shown = 100
	ctx := context.Background()
	rig.Heading(fmt.Sprintf("%d Markdown files of 4 KB", *pages), "Languages", "Start, CPU ms", "Reload, CPU ms", "First view, CPU ms", "Heap, MiB")
	for _, locales := range [][]string{{"en"}, {"en", "de", "pl", "ar", "ja"}} {
		dir := t.TempDir()
		writeSite(dir, locales)
		var starts, reloads, firstViews []time.Duration
		var held []float64
		for range *runs {
			var site *app.Site
			before := heap()
			starts = append(starts, cpuOf(func() {
				site = rig.Must(app.New(app.Config{
					Files: os.DirFS(dir), DataDir: t.TempDir(), AdminAddr: "off", DrainDelay: time.Nanosecond, Logger: slog.New(slog.DiscardHandler),
				}))
				rig.Check(site.Start(ctx))
			}))
			held = append(held, heap()-before)
			reloads = append(reloads, cpuOf(func() { rig.Check(site.Reload(ctx)) }))
			handler := site.Handler()
			firstViews = append(firstViews, cpuOf(func() {
				for n := range shown {
					response := httptest.NewRecorder()
					handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, fmt.Sprintf("/en/topic-0/en-%d", n), nil))
					if response.Code != http.StatusOK {
						panic(fmt.Sprint("page ", n, ": status ", response.Code))
					}
				}
			})/shown)
			rig.Check(site.Shutdown(ctx))
		}
		fmt.Printf("| %d | %.0f | %.0f | %.2f | %.0f |\n", len(locales), sample.Percentile(starts, 50), sample.Percentile(reloads, 50), sample.Percentile(firstViews, 50), slices.Max(held))
	}
}
