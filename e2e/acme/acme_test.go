package acme

import (
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
)

type pebble struct {
	directory string
	roots     *x509.CertPool
	issued    atomic.Int32
	close     func()
	held      sync.RWMutex // while it is locked, the authority does not answer
}

// startPebble returns an authority that sends its challenges to the ports of the two addresses.
func startPebble(t *testing.T, plainAddr, secureAddr string, validity time.Duration) *pebble {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")
	port := func(addr string) int { return int(netip.MustParseAddrPort(addr).Port()) }
	logger, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	issuer := ca.New(logger, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: uint64(validity.Seconds())}})
	validator := va.New(logger, port(plainAddr), port(secureAddr), false, startDNS(t), store)
	front := wfe.New(logger, store, validator, issuer, []string{"pebble.test"}, false, false, 1, 1)
	p, handler := &pebble{roots: x509.NewCertPool()}, front.Handler()
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.held.RLock()
		defer p.held.RUnlock()
		if strings.HasPrefix(r.URL.Path, "/certZ/") {
			p.issued.Add(1)
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	p.directory, p.close = server.URL+wfe.DirectoryPath, server.Close
	p.roots.AddCert(issuer.GetRootCert(0).Cert)
	http.DefaultClient = server.Client() // which the ACME client uses
	return p
}

// startDNS returns the address of a resolver for which every name is 127.0.0.1.
func startDNS(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	go func() {
		_ = dns.ActivateAndServe(listener, nil, dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
			answer := new(dns.Msg).SetReply(query)
			if q := query.Question[0]; q.Qtype == dns.TypeA {
				answer.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: q.Name, Rrtype: q.Qtype, Class: q.Qclass}, A: net.IPv4(127, 0, 0, 1)}}
			}
			_ = w.WriteMsg(answer)
		}))
	}()
	return listener.Addr().String()
}

// serve runs a server of the site in dataDir until the test ends.
func (p *pebble) serve(t *testing.T, dataDir, addr, redirectAddr string, domains map[string]string) {
	site, err := app.New(app.Config{
		Files: fstest.MapFS{"locales/en.json": {Data: []byte(`{"a": "a"}`)}, "locales/de.json": {Data: []byte(`{"a": "a"}`)}},
		Addr:  addr, RedirectAddr: redirectAddr, AdminAddr: "off", DataDir: dataDir, DrainDelay: time.Nanosecond,
		PublicURL: "https://shop.test", Domains: domains, ACME: true, ACMEDirectory: p.directory,
		Logger: slog.New(slog.NewTextHandler(t.Output(), nil)),
	})
	if err != nil {
		t.Fatal(err)
	}
	stopped := make(chan error, 1)
	go func() { stopped <- site.Run(t.Context()) }()
	select {
	case <-site.Ready():
	case err := <-stopped:
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	})
}

// serial returns the number of the valid certificate that addr has for host, once it has one.
func (p *pebble) serial(t *testing.T, addr, host string) (serial string) {
	t.Helper()
	testenv.Eventually(t, addr+" has a certificate for "+host, func() bool {
		conn, err := tls.Dial("tcp", addr, &tls.Config{ServerName: host, RootCAs: p.roots})
		if err != nil {
			return false
		}
		defer conn.Close()
		serial = conn.ConnectionState().PeerCertificates[0].SerialNumber.String()
		return true
	})
	return serial
}

func TestServersShareOneCertificateForEachOrigin(t *testing.T) {
	first, second, later, dir := testenv.FreeAddr(t), testenv.FreeAddr(t), testenv.FreeAddr(t), t.TempDir()
	domains := map[string]string{"de": "https://läden.test"}
	// Challenges reach only the second server, while the first begins to order.
	p := startPebble(t, testenv.FreeAddr(t), second, 0)
	p.held.Lock()
	p.serve(t, dir, first, "off", domains)
	p.serve(t, dir, second, "off", domains)
	p.held.Unlock()
	for _, host := range []string{"shop.test", "xn--lden-loa.test"} {
		if a, b := p.serial(t, first, host), p.serial(t, second, host); a != b {
			t.Errorf("%s has the certificates %s and %s", host, a, b)
		}
	}
	if conn, err := tls.Dial("tcp", first, &tls.Config{ServerName: "other.test", RootCAs: p.roots}); err == nil || p.issued.Load() != 2 {
		t.Errorf("%d certificates were issued; a foreign name gives %v, %v", p.issued.Load(), conn, err)
	}

	p.close()
	p.serve(t, dir, later, "off", domains)
	if p.serial(t, later, "shop.test") != p.serial(t, first, "shop.test") {
		t.Error("a later server has another certificate")
	}
}

func TestPort80SufficesAndCertificatesAreRenewed(t *testing.T) {
	addr, plain := testenv.FreeAddr(t), testenv.FreeAddr(t)
	p := startPebble(t, plain, testenv.FreeAddr(t), 12*time.Second)
	p.serve(t, t.TempDir(), addr, plain, nil)
	first := p.serial(t, addr, "shop.test")
	testenv.Eventually(t, "it is renewed", func() bool {
		time.Sleep(200 * time.Millisecond)
		return p.serial(t, addr, "shop.test") != first
	})
}
