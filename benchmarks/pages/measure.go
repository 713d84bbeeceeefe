package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/sample"
	"github.com/weir/weir/benchmarks/pages/workload"
)

const connections = 32

var (
	plain   []string
	gzipped = []string{"Accept-Encoding: gzip"}
	// browser is what Chromium sends on following a link, which every stack has to parse.
	browser = []string{
		`sec-ch-ua: "Chromium";v="156", "Not_A Brand";v="24"`, "sec-ch-ua-mobile: ?0", `sec-ch-ua-platform: "Linux"`, "Upgrade-Insecure-Requests: 1",
		"User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36",
		"Accept: text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,image/apng,*/*;q=0.8",
		"Sec-Fetch-Site: same-origin", "Sec-Fetch-Mode: navigate", "Sec-Fetch-User: ?1", "Sec-Fetch-Dest: document",
		"Referer: " + workload.Origin + "/en/", "Accept-Encoding: gzip, deflate, br, zstd", "Accept-Language: en-US,en;q=0.9",
	}
)

// results are by stack.
type results map[string]float64

func (r results) best(stacks []string) (name string, value float64) {
	for _, stack := range stacks {
		if r[stack] > value {
			name, value = stack, r[stack]
		}
	}
	return name, value
}

// interleave measures each stack in turn, round after round, so that drift hits all alike.
func interleave(stacks []string, measure func(i int) (float64, error)) (results, error) {
	samples := make([][]float64, len(stacks))
	for range *runs {
		for i, stack := range stacks {
			value, err := measure(i)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", stack, err)
			}
			samples[i] = append(samples[i], value)
		}
	}
	medians := results{}
	for i, stack := range stacks {
		medians[stack] = sample.Median(samples[i])
	}
	return medians, nil
}

// overHTTP returns the pages per CPU-second of the running servers.
func (b *bench) overHTTP(w *workload.Workload, headers []string) (results, error) {
	var stacks []string
	var configs []load.Config
	for _, s := range b.running {
		cfg := load.Config{Conns: connections, Duration: *length, Timeout: 10 * time.Second, Requests: s.requests(w, headers)}
		stacks, configs = append(stacks, s.stack), append(configs, cfg)
		for warmed := 0; warmed < len(cfg.Requests); { // every address once, unmeasured
			warm := cfg
			warm.Addr, warm.Requests, warm.Duration, warm.Conns = s.addr, cfg.Requests[warmed:], 200*time.Millisecond, 1
			result, err := load.Run(warm)
			if err != nil || result.Total == 0 {
				return nil, fmt.Errorf("%s served no page: %w", s.stack, err)
			}
			warmed += result.Total
		}
	}
	return interleave(stacks, func(i int) (float64, error) { return b.running[i].pagesPerCPUSecond(configs[i]) })
}

// requests asks for each address of w, and as each visitor, at least once.
func (s *server) requests(w *workload.Workload, headers []string) (requests [][]byte) {
	addresses := w.Addresses()
	for i := range max(len(addresses), len(s.cookies)) {
		all := slices.Clone(headers)
		if len(s.cookies) > 0 {
			all = append(all, "Cookie: "+s.cookies[i%len(s.cookies)])
		}
		requests = append(requests, load.Get(addresses[i%len(addresses)], all...))
	}
	return requests
}

func (s *server) pagesPerCPUSecond(cfg load.Config) (float64, error) {
	cfg.Addr = s.addr
	before, err := s.CPUTime()
	if err != nil {
		return 0, err
	}
	result, err := load.Run(cfg)
	if err != nil {
		return 0, err
	}
	if failed := result.Refused + result.Errors + result.Timeouts; failed > 0 {
		fmt.Fprintf(os.Stderr, "%s: %d of %d requests got no page; their CPU time counts\n", s.stack, failed, result.Sent)
	}
	s.pages += result.Total
	after, err := s.CPUTime()
	return float64(result.Total) / (after - before).Seconds(), err
}

// inProcess returns the pages that each stack renders in a second, on the generator's core.
func inProcess(w *workload.Workload, stacks []string) (results, error) {
	return interleave(stacks, func(i int) (float64, error) {
		cmd := exec.Command(binary, "-stack", stacks[i], "-workload", w.Name, "-render", length.String())
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		if err != nil {
			return 0, err
		}
		nanoseconds, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
		return 1e9 / nanoseconds, err
	})
}
