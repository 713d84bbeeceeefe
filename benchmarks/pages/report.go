package main

import (
	"fmt"
	"slices"

	"github.com/weir/weir/benchmarks/pages/workload"
)

var (
	everyStack = slices.Concat([]string{"weir"}, libraries, []string{"bare"})
	titles     = map[string]string{
		"weir": "Weir", "quicktemplate": "quicktemplate + go-i18n", "templ": "templ + go-i18n", "html/template": "html/template + go-i18n",
		"bare": "quicktemplate + a bare map", "fixed": "Fixed bytes from Fiber, the limit",
		"weir-signed-in": "Weir, signed in", "weir-cached": "Weir", "varnish": "Varnish", "nginx": "nginx `proxy_cache`",
	}
)

func (b *bench) reportRender(w *workload.Workload) error {
	rates, err := inProcess(w, everyStack)
	if err != nil {
		return err
	}
	fmt.Print("\n| Reference page, in process | µs a render | Weir's lead |\n|---|--:|--:|\n")
	for _, stack := range everyStack {
		fmt.Printf("| %s | %.1f | %.1f× |\n", titles[stack], 1e6/rates[stack], rates["weir"]/rates[stack])
	}
	return nil
}

// compare starts the stacks and measures them with each set of request headers.
func (b *bench) compare(w *workload.Workload, stacks []string, headerSets ...[]string) (page fetched, all []results, err error) {
	defer b.stop()
	if err := b.start(w, stacks...); err != nil {
		return page, nil, err
	}
	if page, err = b.sameContent(w.Addresses()[0]); err != nil {
		return page, nil, fmt.Errorf("%s: %w", w.Name, err)
	}
	for _, headers := range headerSets {
		rates, err := b.overHTTP(w, headers)
		if err != nil {
			return page, nil, err
		}
		all = append(all, rates)
	}
	return page, all, nil
}

func printRows(stacks []string, columns []results) {
	for _, stack := range stacks {
		fmt.Printf("| %s |", titles[stack])
		for _, rates := range columns {
			if fmt.Printf(" %.0f", rates[stack]); stack != stacks[0] {
				fmt.Printf(" (%.1f×)", rates[stacks[0]]/rates[stack])
			}
			fmt.Print(" |")
		}
		fmt.Println()
	}
}

func (b *bench) reportReference(w *workload.Workload) error {
	stacks := append(slices.Clone(everyStack), "fixed")
	page, columns, err := b.compare(w, stacks, plain, gzipped, browser)
	if err != nil {
		return err
	}
	fmt.Print("\n| Reference page, pages per CPU-second (Weir's lead) | Plain | gzip | gzip, Chromium's headers |\n|---|--:|--:|--:|\n")
	printRows(stacks, columns)
	fmt.Printf("\nThe page has %d bytes, and %d from Weir with gzip: %.2f times the size of gzip level 6.\n",
		len(page.plain), page.gzipSize, float64(page.gzipSize)/float64(level6(page.plain)))
	return nil
}

func (b *bench) reportBreadth(workloads []*workload.Workload) error {
	fmt.Print("\n| Page, gzip, pages per CPU-second | KB | Weir | Fastest with go-i18n | Weir's lead | Size to level 6 |\n|---|--:|--:|--:|--:|--:|\n")
	for _, w := range workloads {
		page, columns, err := b.compare(w, append([]string{"weir"}, libraries...), gzipped)
		if err != nil {
			return err
		}
		name, rate := columns[0].best(libraries)
		fmt.Printf("| %s | %.0f | %.0f | %.0f (%s) | %.1f× | %.2f |\n", w.Title, float64(len(page.plain))/1000,
			columns[0]["weir"], rate, name, columns[0]["weir"]/rate, float64(page.gzipSize)/float64(level6(page.plain)))
	}
	return nil
}

func (b *bench) reportCached(w *workload.Workload) error {
	stacks := []string{"weir-cached", "varnish", "nginx", "fixed"}
	_, columns, err := b.compare(w, stacks, gzipped)
	if err != nil {
		return err
	}
	fmt.Print("\n| Cached reference page, pages per CPU-second (Weir's lead) | gzip |\n|---|--:|\n")
	printRows(stacks, columns)
	return nil
}
