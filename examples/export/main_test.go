package main

import (
	"context"
	"io"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/internal/testenv"
)

func TestExport(t *testing.T) {
	begun, held := make(chan bool, 2), make(chan bool)
	site, err := newSite(app.Config{
		Addr: "127.0.0.1:0", AdminAddr: "127.0.0.1:0", AdminToken: "the-admin-token-of-this-test", DataDir: t.TempDir(),
		Queues: map[string]jobs.QueueConfig{"exports": {Workers: 1, Backlog: 1}},
	}, func() { begun <- true; <-held })
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	stopped, release := make(chan error), sync.OnceFunc(func() { close(held) })
	go func() { stopped <- site.Run(ctx) }()
	defer func() {
		release()
		cancel()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	}()
	<-site.Ready()
	visit := func(method, target string) (at, body string) {
		req, _ := http.NewRequest(method, "http://"+site.Addr()+target, nil)
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		defer res.Body.Close()
		text, _ := io.ReadAll(res.Body)
		return res.Request.URL.Path, string(text)
	}

	status, page := visit(http.MethodPost, "/de/")
	if !strings.Contains(page, "wird vorbereitet") {
		t.Fatalf("while the job is held, %s says: %s", status, page)
	}
	<-begun
	visit(http.MethodPost, "/de/") // fills the backlog
	if _, page := visit(http.MethodPost, "/de/"); !strings.Contains(page, "viele Exporte") {
		t.Errorf("with the backlog full: %s", page)
	}

	release()
	link := "/downloads/" + path.Base(status)
	testenv.Eventually(t, "the page offers the file", func() bool {
		_, page := visit(http.MethodGet, status)
		return strings.Contains(page, link)
	})
	if _, file := visit(http.MethodGet, link); !strings.HasPrefix(file, "n,square\n") || !strings.HasSuffix(file, "99,9801\n") {
		t.Errorf("the file holds %q", file)
	}
}
