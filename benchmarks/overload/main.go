// Command overload floods Weir and other limiters on loopback, and prints what each delivers.
// The server and the load generator get a core each, so it needs Linux and two cores.
//
//	go run ./overload                                  everything
//	go run ./overload -only flood -pages view -stacks weir,chi
//	go run ./overload -serve weir -pages view          a server at /en/page, for another generator
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/proc"
)

var (
	only       = flag.String("only", "", "`parts` to run: flood, calm, recovery, burst, cost, visitors, lanes, fleet")
	onlyPages  = flag.String("pages", "", "`pages` to run: view, loader, mixed, mixed-loader, pool, slow")
	onlyStacks = flag.String("stacks", "", "`stacks` to flood: weir, middleware, none, semaphore, gosched, chi, failsafe")
	duration   = flag.Duration("duration", 2*time.Second, "measured time of a flood; other runs last a multiple of it")
	serve      = flag.String("serve", "", "be the server of this `stack`")
	addr       = flag.String("addr", "127.0.0.1:7200", "where -serve listens")
	redisAddr  = flag.String("redis", "", "the Redis of -serve fleet")
)

var parts = []struct {
	name string
	run  func()
}{
	{"flood", flood}, {"calm", calm}, {"recovery", recovery}, {"burst", burst},
	{"cost", cost}, {"visitors", visitors}, {"lanes", lanes}, {"fleet", fleet},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *serve != "" {
		log.Fatal(listen(*serve, pageNamed(*onlyPages)))
	}
	check(proc.PinSelf())
	debug.SetGCPercent(800)
	for _, part := range parts {
		if chosen(*only, part.name) {
			part.run()
		}
	}
}

func chosen(list, name string) bool {
	return list == "" || slices.Contains(strings.Split(list, ","), name)
}

// check ends the run. The servers die with this process.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// server is this program in another process, serving one page through one stack.
type server struct {
	*proc.Server
	addr, dir string
}

func start(stack string, p page, args ...string) server {
	s := server{addr: must(proc.FreeAddr()), dir: must(os.MkdirTemp("", "weir-overload"))}
	cmd := exec.Command(must(os.Executable()), append(args, "-serve", stack, "-pages", p.name, "-addr", s.addr)...)
	cmd.Dir, cmd.Stderr = s.dir, os.Stderr
	s.Server = must(proc.Start(cmd, s.addr))
	return s
}

func (s server) stop() {
	s.Stop()
	check(os.RemoveAll(s.dir))
}

// run sends load, by default for the page under test.
func (s server) run(cfg load.Config) load.Result {
	cfg.Addr = s.addr
	if cfg.Requests == nil {
		cfg.Requests = get(pagePath)
	}
	return must(load.Run(cfg))
}

// background is run without the wait.
func (s server) background(cfg load.Config) <-chan load.Result {
	result := make(chan load.Result, 1)
	go func() { result <- s.run(cfg) }()
	return result
}

func get(path string, headers ...string) [][]byte { return [][]byte{load.Get(path, headers...)} }

func table(title string, columns ...any) {
	fmt.Printf("\n### %s\n\n", title)
	row(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func row(cells ...any) {
	for _, cell := range cells {
		fmt.Printf("| %v ", cell)
	}
	fmt.Println("|")
}

func ms(d time.Duration) string {
	if d == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func percent[T int | float64](part, whole T) string {
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}

func ratio[T int | float64 | time.Duration](a, b T) string {
	if a == 0 || b == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f×", float64(a)/float64(b))
}

func verdict(target string, met bool) string {
	if met {
		return target + ": met"
	}
	return target + ": **missed**"
}
