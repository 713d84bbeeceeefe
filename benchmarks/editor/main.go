// Command editor times what the editor asks of the admin API, over HTTP, with a large catalog.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin"
	"github.com/weir/weir/internal/eventlog"
)

const (
	token  = "benchmark"
	target = 100 * time.Millisecond
)

var (
	messages = flag.Int("messages", 10_000, "messages in each locale")
	runs     = flag.Int("runs", 50, "times to send each request")
)

func main() {
	flag.Parse()
	if *messages < 50 || *runs < 1 {
		log.Fatal("-messages must be at least 50, and -runs at least 1")
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "weir-editor")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	quiet := slog.New(slog.DiscardHandler)
	db, err := store.Open(ctx, store.Config{Dir: dir, Logger: quiet})
	if err != nil {
		return err
	}
	defer db.Close()
	files, edits := generate(*messages)
	events, err := eventlog.Open(eventlog.Config{Store: db, Logger: quiet})
	if err != nil {
		return err
	}
	defer events.Close()
	config := i18n.Config{Files: files, Store: db, Logger: quiet}
	read, err := i18n.ReadFiles(config, nil)
	if err != nil {
		return err
	}
	catalog, err := i18n.NewHosted(config, i18n.Host{Files: read, Log: events})
	if err != nil {
		return err
	}
	defer catalog.Close()
	if err := catalog.SaveAll(ctx, edits, 0); err != nil {
		return err
	}
	runner, err := jobs.New(jobs.Config{Store: db, Logger: quiet})
	if err != nil {
		return err
	}
	server, err := admin.New(admin.Config{Catalog: catalog, Log: events, Store: db, Jobs: runner, Token: token, Logger: quiet})
	if err != nil {
		return err
	}
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer ln.Close()
	go server.Listener(ln) //nolint:errcheck // a failure shows in the requests

	// Each request follows a save, as in the editor, so that nothing is answered from an earlier run.
	save := func() error {
		edits[0].Text += "!" // a save that changes nothing is not logged
		return catalog.SaveAll(ctx, edits[:1], 0)
	}
	return report("http://"+ln.Addr().String(), save)
}

func report(origin string, save func() error) error {
	const list = "/api/messages?locale=pl&limit=50"
	fmt.Printf("%d messages a locale, a tenth of them edited; %d runs, each after a save.\n\n", *messages, *runs)
	fmt.Println("| Request | Matches | Median, ms | Slowest, ms | Slowest ÷ 100 ms |\n|---|--:|--:|--:|--:|")
	for _, request := range []struct{ name, path string }{
		{"List, first page", list},
		{"List, last page", fmt.Sprint(list, "&offset=", *messages-50)},
		{"Search, common word", list + "&search=HERBATA"},
		{"Search, no match", list + "&search=xylophone"},
		{"Filter, missing", list + "&status=missing"},
		{"Filter, invalid", list + "&status=invalid"},
		{"Coverage of all locales", "/api/locales"},
	} {
		var matches string
		times := make([]time.Duration, *runs)
		for i := range times {
			err := save()
			if err == nil {
				times[i], matches, err = get(origin + request.path)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", request.name, err)
			}
		}
		slices.Sort(times)
		median, slowest := times[len(times)/2], times[len(times)-1]
		fmt.Printf("| %s | %s | %.1f | %.1f | %.2f |\n", request.name, matches, median.Seconds()*1e3, slowest.Seconds()*1e3, float64(slowest)/float64(target))
	}
	return nil
}

func get(url string) (took time.Duration, matches string, err error) {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return 0, "", err
	}
	req.Header.Set("Authorization", "Bearer "+token)
	began := time.Now()
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return 0, "", err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	took = time.Since(began)
	var answer struct{ Total json.Number }
	if err != nil || res.StatusCode != http.StatusOK || json.Unmarshal(body, &answer) != nil {
		return 0, "", fmt.Errorf("%s: %s", res.Status, body)
	}
	return took, answer.Total.String(), nil
}

// generate makes catalogs of sentences, a fifth with an argument and a tenth plurals.
// A twentieth of the Polish ones are missing.
func generate(n int) (fstest.MapFS, []i18n.Draft) {
	random := rand.New(rand.NewPCG(1, 2))
	sentence := func(i int, vocabulary string, forms ...string) string {
		words := strings.Fields(vocabulary)
		random.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		text := strings.Join(words[:3+random.IntN(10)], " ")
		switch i % 10 {
		case 0:
			cases := " {# " + text + "} "
			return "{count, plural, " + strings.Join(forms, cases) + cases + "}"
		case 1, 2:
			return text + " {name}"
		}
		return text
	}
	english := func(i int) string {
		return sentence(i, "Tea garden harvest Order basket delivery free price Your account kettle leaf spring water cup today", "one", "other")
	}
	polish := func(i int) string {
		return sentence(i, "Herbata ogród zbiór Zamówienie koszyk dostawa bezpłatna cena Twoje konto czajnik liść wiosna źródło filiżanka dziś", "one", "few", "many", "other")
	}

	en, pl := map[string]string{}, map[string]string{}
	var edits []i18n.Draft
	for i := range n {
		key := fmt.Sprintf("section%d.message%d", i/100, i)
		if en[key] = english(i); i%20 != 7 {
			pl[key] = polish(i)
		}
		if i%10 == 1 {
			edits = append(edits, i18n.Draft{Locale: "pl", Key: key, Text: polish(i)})
		}
	}
	files := fstest.MapFS{}
	for name, catalog := range map[string]map[string]string{"en.json": en, "pl.json": pl} {
		data, _ := json.Marshal(catalog) // strings always encode
		files[name] = &fstest.MapFile{Data: data}
	}
	return files, edits
}
