package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"

	"github.com/weir/weir/internal/database"
)

// ACMEConfig says which certificates to get, and where.
type ACMEConfig struct {
	Hosts     []string // in ASCII; the first one's certificate is for clients that ask for no known name
	Directory string   // the authority's URL
	Email     string   // optional
	DB        *database.DB
	Logger    *slog.Logger
}

type authority struct {
	ACMEConfig
	store   store
	manager *autocert.Manager
	ready   map[string]chan struct{} // by host; closed once the manager has its certificate
}

// FromACME returns a source that gets a certificate for each host when it runs, and renews them.
// No handshake ever causes an order.
func FromACME(config ACMEConfig) Source {
	a := &authority{ACMEConfig: config, store: store{config.DB, config.Directory}, ready: map[string]chan struct{}{}}
	for _, host := range config.Hosts {
		a.ready[host] = make(chan struct{})
	}
	a.manager = &autocert.Manager{
		Prompt: autocert.AcceptTOS, Cache: a.store, Email: config.Email, Client: &acme.Client{DirectoryURL: config.Directory},
		HostPolicy: func(_ context.Context, host string) error {
			if a.ready[(&url.URL{Host: host}).Hostname()] == nil { // a challenge's Host header may have a port
				return errors.New("the site has no such host")
			}
			return nil
		},
	}
	return a
}

func (a *authority) Configure(config *tls.Config) {
	config.NextProtos = append(config.NextProtos, acme.ALPNProto)
	config.GetCertificate = func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		host := strings.ToLower(hello.ServerName)
		if a.ready[host] == nil {
			host = a.Hosts[0]
		} else if slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
			return a.manager.GetCertificate(hello)
		}
		select {
		case <-a.ready[host]:
			return a.certificate(host)
		case <-hello.Context().Done():
			return nil, fmt.Errorf("there is no certificate for %s yet", host)
		}
	}
}

// certificate always asks for an ECDSA key, whose handshakes cost a fraction of RSA's.
func (a *authority) certificate(host string) (*tls.Certificate, error) {
	return a.manager.GetCertificate(&tls.ClientHelloInfo{ServerName: host, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}})
}

func (a *authority) Wrap(h http.Handler) http.Handler { return a.manager.HTTPHandler(h) }

func (a *authority) Run(ctx context.Context) {
	var hosts sync.WaitGroup
	for host := range a.ready {
		hosts.Go(func() {
			if a.obtain(ctx, host) {
				close(a.ready[host])
				a.watchRenewal(ctx, host)
			}
		})
	}
	hosts.Wait()
}

// obtain tries until the manager has the host's certificate, or ctx ends.
func (a *authority) obtain(ctx context.Context, host string) bool {
	// The manager remembers a failure for a minute, and Let's Encrypt allows five in an hour.
	backoff := 90 * time.Second
	for {
		got, err := a.tryToObtain(ctx, host)
		wait := time.Second
		switch {
		case err == nil:
			a.Logger.Info("certificate ready", "host", host, "expires", got.Leaf.NotAfter)
			return true
		case !errors.Is(err, errLeased) && ctx.Err() == nil:
			wait, backoff = backoff, min(2*backoff, time.Hour)
			a.Logger.Error("no certificate; check that the name leads to this site on port 443 or 80", "host", host, "retry_in", wait, "error", err)
		}
		if !pause(ctx, wait) {
			return false
		}
	}
}

func (a *authority) tryToObtain(ctx context.Context, host string) (*tls.Certificate, error) {
	if _, err := a.store.Get(ctx, host); errors.Is(err, autocert.ErrCacheMiss) {
		if err := a.store.takeLease(ctx); err != nil {
			return nil, err
		}
		defer func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
			defer cancel()
			_ = a.store.Delete(ctx, leaseKey) // or else it runs out
		}()
	}
	// The manager cannot be cancelled, and a shutdown must not wait for a slow authority.
	var got *tls.Certificate
	done := make(chan error, 1)
	go func() {
		var err error
		got, err = a.certificate(host)
		done <- err
	}()
	select {
	case err := <-done:
		return got, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// watchRenewal logs a certificate that is overdue for renewal, since the manager retries in silence.
func (a *authority) watchRenewal(ctx context.Context, host string) {
	for pause(ctx, 6*time.Hour) {
		got, err := a.certificate(host)
		if err == nil && time.Until(got.Leaf.NotAfter) < min(got.Leaf.NotAfter.Sub(got.Leaf.NotBefore)/4, 25*24*time.Hour) {
			a.Logger.Error("the certificate could not be renewed; check that the name leads to this site", "host", host, "expires", got.Leaf.NotAfter)
		}
	}
}
