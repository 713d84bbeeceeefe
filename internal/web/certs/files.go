package certs

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"sync/atomic"
	"time"
)

// rereadEvery spaces the readings of the files. A watch would miss a link that is swapped, as certbot and Kubernetes do.
const rereadEvery = time.Second

type files struct {
	certPath, keyPath string
	log               *slog.Logger
	current           atomic.Pointer[tls.Certificate]
	lastRead          string // both files, or the error
}

// FromFiles returns a source that follows a PEM certificate chain and its key as they change.
func FromFiles(certPath, keyPath string, log *slog.Logger) (Source, error) {
	f := &files{certPath: certPath, keyPath: keyPath, log: log}
	_, err := f.reread()
	return f, err
}

func (f *files) Configure(config *tls.Config) {
	config.GetCertificate = func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.current.Load(), nil }
}

func (f *files) Wrap(h http.Handler) http.Handler { return h }

func (f *files) Run(ctx context.Context) {
	for pause(ctx, rereadEvery) {
		if changed, err := f.reread(); err != nil {
			f.log.Error("the certificate was not reloaded, and the earlier one stays", "error", err)
		} else if changed {
			f.log.Info("certificate reloaded", "expires", f.current.Load().Leaf.NotAfter)
		}
	}
}

// reread reports each state of the files once.
func (f *files) reread() (changed bool, err error) {
	chain, chainErr := os.ReadFile(f.certPath)
	key, keyErr := os.ReadFile(f.keyPath)
	err = cmp.Or(chainErr, keyErr)
	read := fmt.Sprintf("%s %s %v", chain, key, err)
	if read == f.lastRead {
		return false, nil
	}
	f.lastRead = read
	var pair tls.Certificate
	if err == nil {
		pair, err = tls.X509KeyPair(withoutBOM(chain), withoutBOM(key))
	}
	if err != nil {
		return false, fmt.Errorf("tls-cert %s and tls-key %s: %w", f.certPath, f.keyPath, err)
	}
	if time.Now().After(pair.Leaf.NotAfter) {
		f.log.Warn("the certificate has expired", "file", f.certPath, "expired", pair.Leaf.NotAfter)
	}
	f.current.Store(&pair)
	return true, nil
}

// withoutBOM keeps the PEM decoder from skipping the first block of a file that Windows has saved.
func withoutBOM(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\ufeff")) }

// pause waits for d, and reports whether ctx is still live.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
