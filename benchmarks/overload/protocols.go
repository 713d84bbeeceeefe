package main

import (
	"crypto/tls"
	"testing"

	"github.com/weir/weir/benchmarks/internal/rig"
	"github.com/weir/weir/internal/testenv"
)

// protocols floods Weir through each way in.
func protocols(t testing.TB) {
	rig.Heading("Weir in a 10× flood, by the way that requests come", "Page", "Way", "Delivered, of capacity", "p99 of pages", "p99 of refusals", "Neither served nor refused")
	cert, key, trust := testenv.Certificate(t, t.TempDir())
	secure := []string{"-tls-cert", cert, "-tls-key", key}
	for _, name := range []string{"view", "mixed", "pool"} {
		if !chosen(*onlyPages, name) {
			continue
		}
		p := pageNamed(name)
		for _, way := range []struct {
			title, stack string
			args         []string
			tls          *tls.Config
			streams      int
		}{
			{"HTTP/1.1", "weir", nil, nil, 0},
			{"HTTP/1.1, `Handler` in net/http", "mounted", nil, nil, 0},
			{"HTTP/1.1 with TLS", "weir", secure, trust, 0},
			{"HTTP/2, one stream a connection", "weir", secure, trust, 1},
			{"HTTP/2, 64 streams a connection", "weir", secure, trust, 64},
		} {
			flood := p.flood(10 * capacity(t, p))
			flood.TLS, flood.Streams = way.tls, way.streams
			s := start(t, way.stack, p, way.args...)
			got := s.run(flood)
			s.Stop()
			row(p.title, way.title, percent(got.Rate(), capacity(t, p)), ms(got.Pages.Quantile(0.99)), ms(got.Refusals.Quantile(0.99)), got.Timeouts+got.Errors)
		}
	}
}
