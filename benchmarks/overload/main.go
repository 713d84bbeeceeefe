// Command overload floods Weir and other limiters on loopback, and prints what each delivers.
// The server and the load generator get a core each, so it needs Linux and two cores.
//
//	go run ./overload                                  everything
//	go run ./overload -only flood -pages view -stacks weir,chi
//	go run ./overload -serve weir -pages view          a server at /en/page, for another generator
package main

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/proc"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/testenv"
)

var (
	only       = flag.String("only", "", "`parts` to run: flood, protocols, calm, recovery, burst, changes, cost, refusals, visitors, passes, solvers, lanes, fleet")
	onlyPages  = flag.String("pages", "", "`pages` to run: view, loader, mixed, mixed-loader, query, pool, pool-8x16, pool-4x80, quick, reconnect, slow")
	onlyStacks = flag.String("stacks", "", "`stacks` to flood: weir, middleware, none, semaphore, gosched, chi, failsafe, failsafe-default, fixed")
	duration   = flag.Duration("duration", 2*time.Second, "measured time of a flood; other runs last a multiple of it")
	browser    = flag.Bool("browser", false, "send a browser's headers in the part flood")
	profile    = flag.String("profile", "", "make Weir's server write a CPU profile of its first three seconds to this `file`")
	serve      = flag.String("serve", "", "be the server of this `stack`")
	addr       = flag.String("addr", "127.0.0.1:7200", "where -serve listens")
	tlsCert    = flag.String("tls-cert", "", "the certificate `file` of -serve weir")
	tlsKey     = flag.String("tls-key", "", "its key `file`")
	redisURL   = flag.String("redis", "", "the Redis `URL` of -serve fleet")
)

var parts = []struct {
	name string
	run  func(testing.TB)
}{
	{"flood", flood}, {"protocols", protocols}, {"calm", calm}, {"recovery", recovery}, {"burst", burst},
	{"changes", changes}, {"cost", cost}, {"refusals", refusals}, {"visitors", visitors},
	{"passes", passes}, {"solvers", solvers}, {"lanes", lanes}, {"fleet", fleet},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *serve != "" {
		startProfile()
		log.Fatal(listen(*serve, pageNamed(*onlyPages)))
	}
	rig.Check(proc.PinSelf())
	debug.SetGCPercent(800)
	for _, part := range parts {
		if chosen(*only, part.name) {
			testenv.Scoped(part.run)
		}
	}
}

func startProfile() {
	if *profile != "" && *serve == "weir" {
		rig.Check(pprof.StartCPUProfile(rig.Must(os.Create(*profile))))
		time.AfterFunc(3*time.Second, pprof.StopCPUProfile)
	}
}

func chosen(list, name string) bool {
	return list == "" || slices.Contains(strings.Split(list, ","), name)
}

// server is this program in another process, serving one page through one stack.
type server struct {
	*proc.Server
	addr string
}

func start(t testing.TB, stack string, p page, args ...string) server {
	s := server{addr: testenv.FreeAddr(t)}
	cmd := exec.Command(rig.Must(os.Executable()), append(args, "-serve", stack, "-pages", p.name, "-addr", s.addr, "-profile", *profile)...)
	cmd.Dir, cmd.Stderr = t.TempDir(), os.Stderr
	s.Server = rig.Must(proc.Start(cmd, s.addr))
	return s
}

// run sends load, by default for the page under test.
func (s server) run(cfg load.Config) load.Result {
	cfg.Addr = s.addr
	if cfg.Requests == nil {
		cfg.Requests = get(pagePath)
	}
	return rig.Must(load.Run(cfg))
}

// background is run without the wait.
func (s server) background(cfg load.Config) <-chan load.Result {
	result := make(chan load.Result, 1)
	go func() { result <- s.run(cfg) }()
	return result
}

func get(path string, headers ...string) [][]byte { return [][]byte{load.Get(path, headers...)} }
