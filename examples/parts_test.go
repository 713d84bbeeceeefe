package examples_test

import (
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func TestLimiterServesSomeOfABurstAndRefusesTheRest(t *testing.T) {
	t.Parallel()
	origin := runFiberApp(t, "limiter")
	var served, refused atomic.Int32
	var burst sync.WaitGroup
	for range 40 {
		burst.Go(func() {
			res, err := client.Get(origin + "/report")
			if err != nil {
				t.Error(err)
				return
			}
			defer res.Body.Close()
			switch {
			case res.StatusCode == http.StatusOK:
				served.Add(1)
			case res.StatusCode == http.StatusServiceUnavailable && res.Header.Get("Retry-After") != "":
				refused.Add(1)
				get(t, origin+"/healthz")
			default:
				t.Errorf("got %s, %v", res.Status, res.Header)
			}
		})
	}
	burst.Wait()
	if served.Load() < 2 || refused.Load() == 0 {
		t.Errorf("%d served and %d refused", served.Load(), refused.Load())
	}
}

func TestTranslationsFollowAcceptLanguage(t *testing.T) {
	t.Parallel()
	origin := runFiberApp(t, "translations")
	for _, c := range []struct{ accept, items, want string }{
		{"pl-PL,en;q=0.8", "22", "22 produkty w koszyku"},
		{"pl", "25", "25 produktów w koszyku"},
		{"en", "0", "Your cart is empty"},
		{"uk", "1", "1 item in your cart"},
	} {
		shows(t, get(t, origin+"/cart?items="+c.items, "Accept-Language", c.accept), c.want)
	}
}

func TestCacheLooksUpOnceUntilInvalidated(t *testing.T) {
	t.Parallel()
	forecasts := runFiberApp(t, "cache") + "/forecasts/"
	var burst sync.WaitGroup
	for range 20 {
		burst.Go(func() { shows(t, get(t, forecasts+"Oslo"), "Oslo (lookup 1)") })
	}
	burst.Wait()
	shows(t, get(t, forecasts+"Lima"), "Lima (lookup 2)")
	send(t, http.StatusOK, http.MethodDelete, forecasts+"Oslo", "")
	shows(t, get(t, forecasts+"Oslo"), "Oslo (lookup 3)")
	shows(t, get(t, forecasts+"Lima"), "Lima (lookup 2)")
}

func TestPartsLinkOnlyWhatTheyNeed(t *testing.T) {
	t.Parallel()
	// Fiber's UUIDs link database/sql/driver, which only declares interfaces; hence the line end.
	libraries := map[string][]string{
		"SQL":   {"database/sql\n", "modernc.org/sqlite", "github.com/jackc/", "github.com/pressly/goose"},
		"River": {"github.com/riverqueue/"},
		"Redis": {"github.com/redis/"},
	}
	for example, want := range map[string]map[string]bool{
		"limiter":      {"SQL": false, "River": false, "Redis": false},
		"translations": {"SQL": false, "River": false},
		"cache":        {"SQL": false, "River": false},
		"site":         {"SQL": true, "River": true, "Redis": true}, // shows that each name can be found
	} {
		packages, err := exec.Command("go", "list", "-deps", "./"+example).CombinedOutput()
		if err != nil {
			t.Fatalf("go list: %v\n%s", err, packages)
		}
		for library, wanted := range want {
			for _, path := range libraries[library] {
				if linked := strings.Contains(string(packages), path); linked != wanted {
					t.Errorf("%s links %q: %t, want %t", example, path, linked, wanted)
				}
			}
		}
	}
}
