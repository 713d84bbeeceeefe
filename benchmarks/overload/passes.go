package main

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	mathrand "math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/weir/weir/benchmarks/internal/load"
	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/admission"
	"github.com/weir/weir/internal/admission/sim"
)

const (
	people     = 100
	laterPages = 10
)

// passes lets people into a flood. Each does what the busy page's script does, at a phone's speed.
func passes(t testing.TB) {
	p, d := pages[0], 4**duration
	rate := capacity(t, p)
	s := start(t, "weir", p)
	defer s.Stop()
	var requests [][]byte
	browsing := crowd(1000, comingFrom("/en/"))
	for i, arriving := range crowd(1000, firstVisit) {
		requests = append(requests, arriving, browsing[i])
	}
	flood := s.background(load.Config{
		Requests: requests, Rate: 10 * rate, Conns: 256, Duration: d + 4*time.Second,
	})
	feeds := s.background(load.Config{Requests: get(pagePath, "User-Agent: Feedbot/1.0"), Rate: rate / 5, Duration: d, Seed: 1})
	time.Sleep(time.Second)

	var (
		all                   sync.WaitGroup
		mu                    sync.Mutex
		inTime, later, atOnce int
	)
	for range people {
		time.Sleep(d / people)
		all.Go(func() {
			v := person{url: "http://" + s.addr + pagePath, client: &http.Client{Transport: &http.Transport{}}}
			defer v.client.CloseIdleConnections()
			begun := time.Now()
			served := v.open(firstVisit) > 0 && time.Since(begun) <= 3*time.Second
			direct := 0
			for range laterPages {
				if time.Sleep(200 * milli); v.open(comingFrom("/en/")) == 1 {
					direct++
				}
			}
			mu.Lock()
			defer mu.Unlock()
			if later, atOnce = later+laterPages, atOnce+direct; served {
				inTime++
			}
		})
	}
	all.Wait()
	rig.Heading("A 10× flood with a browser's headers, half of it claiming to browse, which runs no script", "Who", "Of", "Share", "Target")
	row("First visitors who have their page within 3 s", people, percent(inTime, people), verdict("99%", 100*inTime >= 99*people))
	row("Their later pages that come at once", later, percent(atOnce, later), verdict("99.9%", 1000*atOnce >= 999*later))
	got := <-feeds
	row("Requests of a feed reader that are served", got.Sent, percent(got.OK, got.Sent), verdict("some", got.OK > 0))
	got = <-flood
	row("Requests of the flood that are served", got.Sent, percent(got.OK, got.Sent), "")
}

type person struct {
	url    string
	client *http.Client
	pass   string
}

var puzzleAttribute = regexp.MustCompile(`data-puzzle="(\w+)"`)

// open returns how many requests it took to get the page, or zero if three puzzles did not get it.
func (p *person) open(headers []string) (requests int) {
	for requests = 1; requests <= 4; requests++ {
		request := rig.Must(http.NewRequest(http.MethodGet, p.url, nil))
		for _, line := range append(slices.Clip(headers), "Cookie: weir_pass="+p.pass) {
			if name, value, _ := strings.Cut(line, ": "); name != "Accept-Encoding" { // the client adds gzip, and undoes it
				request.Header.Set(name, value)
			}
		}
		response, err := p.client.Do(request)
		rig.Check(err)
		body := rig.Must(io.ReadAll(response.Body))
		if response.Body.Close(); response.StatusCode == http.StatusOK {
			return requests
		}
		if puzzle := puzzleAttribute.FindSubmatch(body); puzzle != nil {
			p.pass = solve(rig.Must(hex.DecodeString(string(puzzle[1]))))
		} else {
			time.Sleep(2*time.Second + mathrand.N(3*time.Second))
		}
	}
	return 0
}

// solve hashes in short spells with a phone's pace overall, which also leaves the core to the flood.
func solve(puzzle []byte) string {
	message := append(puzzle, make([]byte, 12)...)
	rig.Must(rand.Read(message[16:24]))
	pass, begun := slices.Clone(message[:24]), time.Now()
	for counter := uint32(1); len(pass) < 24+16*4; counter++ {
		binary.BigEndian.PutUint32(message[24:], counter)
		if sum := sha256.Sum256(message); binary.BigEndian.Uint32(sum[:])>>(36-puzzle[4]) == 0 {
			pass = append(pass, message[24:]...)
		}
		if counter%4096 == 0 {
			time.Sleep(time.Duration(float64(counter)/sim.PhoneRate*float64(time.Second)) - time.Since(begun))
		}
	}
	return hex.EncodeToString(pass)
}

// solvers runs five minutes of each flood in the simulator.
func solvers(testing.TB) {
	rig.Heading("Simulated: five minutes of a 10× flood, with first visitors at 0.02× who read ten pages more",
		"Page", "The flood solves on", "First pages within 3 s", "Within 10 s", "Later pages within 1.5 s", "Effort at the end", "The flood's share of pages", "Target")
	const d = 5 * time.Minute
	for _, c := range []struct {
		page  string
		rate  float64
		cores int
	}{{"view", 500, 0}, {"view", 500, 8}, {"view", 500, 64}, {"pool-4x80", 50, 8}} {
		p, world := pageNamed(c.page), sim.New(admission.Config{}, 1)
		work := sim.Page{Wait: p.wait, ViewCPU: p.viewCPU}
		if p.connections > 0 {
			work.Pool = &sim.Pool{Size: p.connections}
		}
		page := func() sim.Page { return work }
		flood := world.SolvingFlood(10*c.rate, d, c.cores, page)
		first, later := world.Visitors(c.rate/50, d-90*time.Second, 1+laterPages, page)
		world.Run(d)
		effort, target := 1<<world.Policy.Effort(world.Now()), ""
		if c.page == "view" && c.cores == 8 {
			target = verdict("95% within 10 s", first.Within(10*time.Second) >= 0.95)
		}
		row(p.title, fmt.Sprint(c.cores, " cores"), percent(first.Within(3*time.Second), 1), percent(first.Within(10*time.Second), 1),
			percent(later.Within(1500*milli), 1), effort, percent(len(flood.Served), len(flood.Served)+len(first.Served)+len(later.Served)), target)
	}
}
