package sitetest

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/weir/weir/app"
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

// Site is a running site.
type Site struct {
	*app.Site
	// Stop shuts the site down and returns what Run did. The end of the test calls it too.
	Stop func() error

	t      testing.TB
	client *http.Client
	log    lockedBuffer
}

// Start runs a site on free ports, after declare has added its pages.
func Start(t testing.TB, cfg app.Config, declare ...func(*app.Site)) *Site {
	t.Helper()
	s := &Site{t: t, client: &http.Client{
		Transport:     &http.Transport{DisableCompression: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	cfg.Addr, cfg.AdminAddr, cfg.AdminToken = "127.0.0.1:0", "127.0.0.1:0", Token
	cfg.DataDir, cfg.DrainDelay = cmp.Or(cfg.DataDir, t.TempDir()), cmp.Or(cfg.DrainDelay, time.Nanosecond)
	cfg.Logger = slog.New(slog.NewTextHandler(&s.log, nil))
	var err error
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
	s.Stop = sync.OnceValue(func() error {
		cancel()
		s.client.CloseIdleConnections()
		return <-done
	})
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// Response is an answer with its body read. Its status is 0 if the request failed.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Get asks the public listener for a path, with headers as pairs of name and value.
func (s *Site) Get(path string, headers ...string) Response {
	s.t.Helper()
	return s.Do(http.MethodGet, path, "", headers...)
}

// Do sends any request to the public listener.
func (s *Site) Do(method, path, body string, headers ...string) Response {
	s.t.Helper()
	return s.send(method, s.Addr(), path, body, headers)
}

// Admin sends JSON to the admin listener, with the token.
func (s *Site) Admin(method, path, body string) Response {
	s.t.Helper()
	return s.send(method, s.AdminAddr(), path, body, []string{"Authorization", "Bearer " + Token, "Content-Type", "application/json"})
}

func (s *Site) send(method, addr, path, body string, headers []string) Response {
	s.t.Helper()
	request, err := http.NewRequest(method, "http://"+addr+path, strings.NewReader(body))
	if err != nil {
		s.t.Error(err)
		return Response{}
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Add(headers[i], headers[i+1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), addr)
	response, err := s.client.Do(request)
	if err != nil {
		s.t.Error(err)
		return Response{}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		s.t.Error(err)
	}
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

// Log returns what the site has logged.
func (s *Site) Log() string {
	s.log.Lock()
	defer s.log.Unlock()
	return s.log.text.String()
}

type lockedBuffer struct {
	sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.text.Write(p)
}
