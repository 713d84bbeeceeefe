// Command sitemap measures what a very large sitemap costs a server in memory and processor time.
package main

import (
	"bufio"
	"bytes"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/benchmarks/internal/rig"
	weirmetrics "github.com/weir/weir/internal/metrics"
)

var (
	locales = []string{"en", "de", "pl", "ar", "ja"}
	items   = flag.Int("items", 260_000, "items, each in five locales")
)

func main() {
	flag.Parse()
	fmt.Println("| Entries | URLs | Files | First request, CPU s | All files again, CPU s | Peak memory added, MiB |\n|---|---|---|---|---|---|")
	measure("`SitemapStream`, a slug per locale", app.SitemapStream(streamSlugs))
	measure("`Sitemap`, one slug", app.Sitemap(listSlugs))
}

// slug is as hard to compress as a name with a number.
func slug(random *rand.Rand, item int) []string {
	return []string{strconv.FormatUint(random.Uint64(), 36) + "-" + strconv.Itoa(item)}
}

func streamSlugs(_ context.Context, add func(app.SitemapEntry) error) (err error) {
	random := rand.New(rand.NewPCG(1, 1))
	for item := 0; item < *items && err == nil; item++ {
		byLocale := map[string][]string{}
		for _, locale := range locales {
			byLocale[locale] = slug(random, item)
		}
		err = add(app.SitemapEntry{Alternates: byLocale})
	}
	return err
}

func listSlugs(context.Context) ([]app.SitemapEntry, error) {
	random, entries := rand.New(rand.NewPCG(1, 1)), make([]app.SitemapEntry, *items)
	for item := range entries {
		entries[item].Params = slug(random, item)
	}
	return entries, nil
}

func measure(name string, entries app.Option) {
	dir := rig.Must(os.MkdirTemp("", "weir-sitemap"))
	defer os.RemoveAll(dir)
	files := fstest.MapFS{"views/item.html": {Data: []byte(`{{t "title"}}`)}}
	for _, locale := range locales {
		files["locales/"+locale+".json"] = &fstest.MapFile{Data: []byte(`{"title": "Title"}`)}
	}
	site := rig.Must(app.New(app.Config{Files: files, PublicURL: "https://example.com", DataDir: dir, AdminAddr: "off", Logger: slog.New(slog.DiscardHandler)}))
	site.Page("/products/:slug", "item", nil, entries)
	rig.Check(site.Start(context.Background()))
	defer site.Shutdown(context.Background()) //nolint:errcheck // the figures are out by then
	server := httptest.NewServer(site.Handler())
	defer server.Close()

	debug.FreeOSMemory()
	peak := watchMemory()
	began := weirmetrics.CPUTime()
	var index strings.Builder
	fetch(server.URL+"/sitemap.xml", "", func(body io.Reader) { rig.Must(io.Copy(&index, body)) })
	built := weirmetrics.CPUTime()
	parts := []string{"/sitemap.xml"}
	for n := range strings.Count(index.String(), "<sitemap>") {
		parts = append(parts, fmt.Sprintf("/sitemap-%d.xml", n+1))
	}
	for _, part := range parts {
		fetch(server.URL+part, "gzip", func(body io.Reader) { rig.Must(io.Copy(io.Discard, body)) })
	}
	served, added, urls := weirmetrics.CPUTime(), peak(), 0
	for _, part := range parts {
		fetch(server.URL+part, "", func(body io.Reader) {
			for lines := bufio.NewScanner(body); lines.Scan(); {
				urls += bytes.Count(lines.Bytes(), []byte("<url>"))
			}
		})
	}
	fmt.Printf("| %s | %d | %d | %.1f | %.2f | %d |\n", name, urls, len(parts), (built - began).Seconds(), (served - built).Seconds(), added>>20)
}

// fetch asks until the sitemap is built. With no encoding, the client itself asks for gzip and undoes it.
func fetch(url, encoding string, read func(io.Reader)) {
	request := rig.Must(http.NewRequest(http.MethodGet, url, nil))
	request.Header.Set("Accept-Encoding", encoding)
	for status := http.StatusServiceUnavailable; status == http.StatusServiceUnavailable; {
		response, err := http.DefaultClient.Do(request)
		rig.Check(err)
		if status = response.StatusCode; status == http.StatusOK {
			read(response.Body)
		} else if status != http.StatusServiceUnavailable {
			log.Fatalf("%s: status %d", url, status)
		}
		response.Body.Close()
	}
}

// watchMemory samples what the Go runtime holds of the system's memory. peak ends that, and returns the most that was added.
func watchMemory() (peak func() uint64) {
	held := func() uint64 {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
		metrics.Read(samples)
		return samples[0].Value.Uint64() - samples[1].Value.Uint64()
	}
	before, result := held(), make(chan uint64)
	stop := make(chan struct{})
	go func() {
		for most := before; ; most = max(most, held()) {
			select {
			case <-time.After(10 * time.Millisecond):
			case <-stop:
				result <- most - before
				return
			}
		}
	}()
	return func() uint64 {
		close(stop)
		return <-result
	}
}
