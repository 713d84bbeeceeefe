package sitetest

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/apptest"
)

// Token is the admin token of every site that Start runs.
const Token = "a-token-for-tests-only"

// Files makes a site folder from pairs of name and content. A later pair replaces an earlier one.
func Files(pairs ...string) fstest.MapFS {
	files := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return files
}

// Site is a site that runs on real listeners. Its visitor keeps no cookies.
type Site struct {
	*app.Site
	*apptest.Visitor
	// Stop shuts the site down and returns what Run did. The end of the test calls it too.
	Stop func() error

	logFile string
}

// Response is an answer with its body read.
type Response = apptest.Response

// Start runs a site on free ports, after declare has added its pages.
func Start(t testing.TB, cfg app.Config, declare ...func(*app.Site)) *Site {
	t.Helper()
	s := &Site{logFile: filepath.Join(t.TempDir(), "log")}
	log, err := os.Create(s.logFile)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = log.Close() })
	cfg.Addr, cfg.AdminAddr, cfg.AdminToken = "127.0.0.1:0", "127.0.0.1:0", Token
	cfg.DataDir, cfg.DrainDelay = cmp.Or(cfg.DataDir, t.TempDir()), cmp.Or(cfg.DrainDelay, time.Nanosecond)
	cfg.Logger = slog.New(slog.NewTextHandler(log, nil))
	if s.Site, err = app.New(cfg); err != nil {
		t.Fatal(err)
	}
	for _, f := range declare {
		f(s.Site)
	}
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error, 1)
	go func() { done <- s.Run(ctx) }()
	select {
	case <-s.Ready():
	case err := <-done:
		cancel()
		t.Fatal(err)
	}
	s.Visitor = apptest.NewVisitor(t, "http://"+s.Addr(), &http.Transport{DisableCompression: true})
	s.Client.Jar = nil
	s.Stop = sync.OnceValue(func() error {
		cancel()
		s.Client.CloseIdleConnections()
		return <-done
	})
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Admin sends JSON to the admin listener, with the token.
func (s *Site) Admin(method, path, body string) Response {
	return s.Do(method, "http://"+s.AdminAddr()+path, body, "Authorization", "Bearer "+Token, "Content-Type", "application/json")
}

// Log returns what the site has logged.
func (s *Site) Log() string {
	text, err := os.ReadFile(s.logFile)
	if err != nil {
		return err.Error()
	}
	return string(text)
}
