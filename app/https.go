package app

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/database"
	"github.com/weir/weir/internal/web"
	"github.com/weir/weir/internal/web/address"
	"github.com/weir/weir/internal/web/certs"
)

const maxRedirectConnections = 1000

// speaksTLS is false in development, which may share its weir.yaml with production.
func (c *Config) speaksTLS() bool { return (c.TLSCert != "" || c.ACME) && !c.Dev }

// publicURLs returns public-url and the domains, each without its path.
func (c *Config) publicURLs() (all []*url.URL) {
	for _, text := range append([]string{c.PublicURL}, slices.Sorted(maps.Values(c.Domains))...) {
		if origin, err := address.ParseOrigin(text); err == nil { // others report the error
			u, _ := url.Parse(origin.URL)
			all = append(all, u)
		}
	}
	return all
}

func (c *Config) validateTLS() error {
	switch {
	case c.Dev:
		return nil
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("tls-cert and tls-key go together: set both, or neither")
	case c.ACME && c.TLSCert != "":
		return errors.New("set either acme, or tls-cert and tls-key")
	case c.ACME && c.PublicURL == "":
		return errors.New("acme needs public-url, such as https://example.com, to know which certificate to get")
	case !slices.Contains([]string{"auto", "on", off}, c.AdminTLS):
		return errors.New("admin-tls must be auto, on or off")
	case !c.speaksTLS() && (c.AdminTLS == "on" || c.RedirectAddr != "" && c.RedirectAddr != off):
		return errors.New("admin-tls and redirect-addr need a certificate: set acme, or tls-cert and tls-key")
	}
	for _, u := range c.publicURLs() {
		_, notIP := netip.ParseAddr(u.Hostname())
		if c.ACME && (u.Scheme != "https" || notIP == nil || !strings.Contains(u.Hostname(), ".")) {
			return fmt.Errorf("acme cannot get a certificate for %s: it needs https:// and a public domain name", u)
		}
	}
	return nil
}

// openCertificates waits until a listener needs them, so that a test of the site reads and orders none.
func (s *Site) openCertificates() (err error) {
	switch {
	case s.certificates != nil || !s.cfg.speaksTLS():
	case s.cfg.TLSCert != "":
		s.certificates, err = certs.FromFiles(s.cfg.TLSCert, s.cfg.TLSKey, s.log)
	case s.cfg.ACME:
		config := certs.ACMEConfig{Directory: s.cfg.ACMEDirectory, Email: s.cfg.ACMEEmail, DB: database.Of(s.store), Logger: s.log}
		for _, u := range s.cfg.publicURLs() {
			config.Hosts = append(config.Hosts, u.Hostname())
		}
		s.certificates = certs.FromACME(config)
	}
	return err
}

// serveSecurely is serveOn with TLS, for the given protocols.
func (s *Site) serveSecurely(app *fiber.App, listener *web.Listener, protocols ...string) {
	r := &s.running
	config := &tls.Config{MinVersion: tls.VersionTLS12, NextProtos: protocols}
	s.certificates.Configure(config)
	secure := web.Secure(listener, config)
	r.tasks.Go(func() error { secure.Run(); return nil })
	s.serveOn(app, listener, secure.HTTP1)
	if slices.Contains(protocols, web.ProtoHTTP2) {
		s.serveHTTP(web.NewHTTP2Server(secure, app.Server()), secure.HTTP2)
	}
}

// keepCertificates comes once the listeners are open, since an authority's challenges arrive there.
func (s *Site) keepCertificates() {
	if r := &s.running; s.certificates != nil {
		r.tasks.Go(func() error { s.certificates.Run(r.ctx); return nil })
	}
}

// serveHTTP runs a net/http server until Shutdown.
func (s *Site) serveHTTP(server *http.Server, listener net.Listener) {
	s.running.tasks.Go(func() error {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) && !errors.Is(err, net.ErrClosed) {
			return err
		}
		return nil
	})
	s.running.drains = append(s.running.drains, func(ctx context.Context) error {
		defer server.Close()
		return server.Shutdown(ctx)
	})
}

// listenForRedirects opens the plain listener that sends visitors to HTTPS. It returns nil if there is to be none.
func (s *Site) listenForRedirects() (*web.Listener, error) {
	host, port, _ := net.SplitHostPort(s.cfg.Addr)
	if s.certificates == nil || s.cfg.RedirectAddr == off || s.cfg.RedirectAddr == "" && port != "443" {
		return nil, nil
	}
	listener, err := web.Listen(cmp.Or(s.cfg.RedirectAddr, net.JoinHostPort(host, "80")), maxRedirectConnections)
	if err != nil {
		return nil, fmt.Errorf("redirect-addr (set it to off if another server has that port): %w", err)
	}
	return listener, nil
}

func (s *Site) redirectServer(listener *web.Listener) *http.Server {
	origins := s.cfg.publicURLs()
	redirect := func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusPermanentRedirect
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			status = http.StatusMovedPermanently
		}
		w.Header().Set(fiber.HeaderLocation, "https://"+s.secureHost(origins, r.Host)+"/"+strings.TrimPrefix(r.URL.RequestURI(), "/"))
		w.WriteHeader(status)
	}
	return &http.Server{
		Handler:     s.certificates.Wrap(http.HandlerFunc(redirect)),
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: readTimeout, MaxHeaderBytes: maxHeaderSize,
		ConnState: listener.TrackHTTP, ErrorLog: slog.NewLogLogger(slog.DiscardHandler, slog.LevelError),
	}
}

// secureHost returns the host and port at which a request for the given Host header is served over HTTPS.
// The header only picks among the site's origins, unless it has none.
func (s *Site) secureHost(origins []*url.URL, header string) string {
	asked := (&url.URL{Host: header}).Hostname()
	if len(origins) > 0 {
		return origins[max(slices.IndexFunc(origins, func(u *url.URL) bool { return strings.EqualFold(u.Hostname(), asked) }), 0)].Host
	}
	own, port, _ := net.SplitHostPort(s.addr)
	return strings.TrimSuffix(net.JoinHostPort(cmp.Or(asked, own), port), ":443")
}

// adminSpeaksTLS keeps tokens off the network in the clear, once the site has a certificate.
func (s *Site) adminSpeaksTLS(listener net.Listener) bool {
	return s.cfg.speaksTLS() && (s.cfg.AdminTLS == "on" || s.cfg.AdminTLS != off && !listener.Addr().(*net.TCPAddr).IP.IsLoopback())
}

func scheme(secure bool) string {
	if secure {
		return "https://"
	}
	return "http://"
}
