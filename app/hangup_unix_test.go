//go:build unix

package app_test

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/weir/weir/app"
	"github.com/weir/weir/internal/testenv"
	"github.com/weir/weir/internal/testenv/sitetest"
)

// It is not parallel, since every site of the process hears the signal.
func TestSIGHUPReloads(t *testing.T) {
	folder := deployed(version(1))
	site := sitetest.Start(t, app.Config{Files: folder})
	for _, step := range []struct{ view, logged string }{{"\n{{if}}", "views/pages/about.html:2"}, {"new", "was reloaded"}} {
		expect(t, site.Get("/de/"), http.StatusOK, shows(1))
		folder.current.Store(new(version(2, "views/pages/about.html", step.view)))
		if err := syscall.Kill(os.Getpid(), syscall.SIGHUP); err != nil {
			t.Fatal(err)
		}
		testenv.Eventually(t, "the log says "+step.logged, func() bool { return strings.Contains(site.Log(), step.logged) })
	}
	expect(t, site.Get("/de/"), http.StatusOK, shows(2))
}
