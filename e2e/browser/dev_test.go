package browser

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/examples/shop"
	"github.com/weir/weir/internal/testenv"
)

var devSaves = flag.Int("dev-saves", 0, "time this many saves in the shop's dev loop, as make bench-dev does")

// TestDevLoop prints the time from saving a view of the shop until Chromium paints it. It builds two programs, so it runs only on request.
func TestDevLoop(t *testing.T) {
	if *devSaves == 0 {
		t.Skip("needs -dev-saves")
	}
	temp, addr := t.TempDir(), testenv.FreeAddr(t)
	weir, site := filepath.Join(temp, "weir"), filepath.Join(temp, "site")
	build := exec.Command("go", "build", "-o", weir, "./cmd/weir")
	build.Dir = "../.."
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	dev := exec.Command(weir, "dev", "../../examples/shop", "--site", site, "--addr", addr, "--admin-addr", "off", "--data-dir", temp)
	dev.Stderr = t.Output()
	if err := os.CopyFS(site, shop.Files); err != nil {
		t.Fatal(err)
	}
	if err := dev.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		_ = dev.Process.Signal(os.Interrupt)
		_ = dev.Wait()
	}()
	testenv.Listening(t, addr)

	b := newTab(t)
	b.expectError("") // the placeholder's 503, and the stream's end when the program takes the address
	b.open("http://" + addr + "/en/products/red-kettle-no-1")
	b.sees("h1", "Red kettle")
	view := filepath.Join(site, "views/product.html")
	original := string(must(os.ReadFile(view)))
	save := func(heading string) {
		if err := os.WriteFile(view, []byte(strings.Replace(original, "<h1>", "<h1>"+heading, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const painted = `performance.getEntriesByName('first-contentful-paint')[0]`
	var times []float64
	for i := range *devSaves {
		heading, saved := fmt.Sprintf("Save %d: ", i), time.Now()
		save(heading)
		time.Sleep(500 * time.Millisecond) // asking the page would slow it down
		b.sees("h1", heading)
		b.until(painted)
		times = append(times, eval[float64](b, "performance.timeOrigin + "+painted+".startTime")-float64(saved.UnixMicro())/1e3)
	}
	if eval[bool](b, "document.querySelector('weir-errors') !== null") {
		t.Error("weir dev finds fault with the shop")
	}
	slices.Sort(times)
	fmt.Printf("\n| Saves | Median, ms | Slowest, ms |\n|--:|--:|--:|\n| %d | %.0f | %.0f |\n\n", len(times), times[len(times)/2], times[len(times)-1])

	save("{{if}}")
	b.until(`document.querySelector('weir-errors')?.shadowRoot.querySelector('dialog[open]')?.textContent.includes('views/product.html:')`)
	save("Mended<iframe>")
	b.sees("h1", "Mended")
	save("Closed")
	b.sees("h1", "Closed")
}
