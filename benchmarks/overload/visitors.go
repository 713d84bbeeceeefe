package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
)

var chromium = []string{
	"User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36",
	"Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8",
	"Accept-Encoding: gzip, deflate, br, zstd",
	"Accept-Language: en-US,en;q=0.9",
	"Upgrade-Insecure-Requests: 1",
	"Sec-Fetch-Mode: navigate",
	"Sec-Fetch-Dest: document",
}

var firstVisit = append(slices.Clip(chromium), "Sec-Fetch-Site: none", "Sec-Fetch-User: ?1")

func comingFrom(path string) []string {
	return append(slices.Clip(chromium), "Sec-Fetch-Site: same-origin", "Referer: http://localhost"+path)
}

// crowd returns one request for each of n forwarded addresses, from the range kept for benchmarks.
func crowd(n int, headers []string) (requests [][]byte) {
	for i := range n {
		forwarded := fmt.Sprintf("X-Forwarded-For: 198.18.%d.%d", i/256, i%256)
		requests = append(requests, load.Get(pagePath, append(slices.Clip(headers), forwarded)...))
	}
	return requests
}

// newcomers arrive as first visits, and retry as the busy page makes a browser do.
func newcomers(addresses int, rate float64, d time.Duration) load.Config {
	var retries [4][][]byte
	for i := range retries {
		retries[i] = crowd(addresses, comingFrom(fmt.Sprintf("%s?weir-retry=1.%d.0", pagePath, i+1)))
	}
	return load.Config{
		Requests: crowd(addresses, firstVisit), Rate: rate, Duration: d, Seed: uint64(addresses),
		Retry: func(address, tries int) ([]byte, time.Duration) {
			if tries == len(retries) {
				return nil, 0
			}
			return retries[tries][address], (2*time.Second + rand.N(3*time.Second)) << tries
		},
	}
}

func visitors(t testing.TB) {
	p, d := pages[0], 4**duration
	rate := capacity(t, p)
	s := start(t, "weir", p)
	defer s.Stop()
	flood := s.background(newcomers(2000, 10*rate, d))
	genuine := s.background(newcomers(100, rate/10, d))
	robots := s.background(load.Config{Requests: append(get("/robots.txt"), get("/healthz")...), Rate: 20, Duration: d})
	browsing := s.run(load.Config{Requests: crowd(100, comingFrom("/en/")), Rate: rate / 4, Duration: d})

	rig.Heading("A 10× flood from 2,000 addresses that looks like Chromium and retries, when nobody runs a script",
		"Who", "Requests", "Of them retries", "Requests served", "Served, with retries", "p99", "Target")
	report := func(who string, got load.Result, target string) {
		row(who, got.Sent, got.Retries, percent(got.OK, got.Sent), percent(got.OK, got.Sent-got.Retries), ms(got.Pages.Quantile(0.99)), target)
	}
	report("Visitors browsing the site, at 0.25× capacity", browsing, verdict("99%", 100*browsing.OK >= 99*browsing.Sent))
	report("Real first visits, at 0.1×", <-genuine, "")
	report("The flood", <-flood, "")
	checks := <-robots
	report("robots.txt and health checks", checks, verdict("all", checks.OK == checks.Sent))
}
