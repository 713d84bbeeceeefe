package workload

import (
	"fmt"
	"io/fs"
	"testing/fstest"

	"github.com/weir/weir/examples/shop"
)

// ShopProducts is the product page of examples/shop, for a tenth of its products. Unlike the workloads of
// [All] it has a database and sessions, so its one peer is written out: port/shop.qtpl and server/shop.go.
func ShopProducts() *Workload {
	w := &Workload{Name: "shop", Files: fstest.MapFS{}, Locales: []string{"en"}}
	w.copy(shop.Files, func(string) bool { return true })
	kinds, colours := []string{"kettle", "teapot", "mug", "bowl", "vase"}, []string{"red", "blue", "green", "yellow", "grey", "pink", "brown"}
	for i := range 500 {
		w.Paths = append(w.Paths, fmt.Sprintf("/products/%s-%s-no-%d", colours[i%len(colours)], kinds[i%len(kinds)], i+1))
	}
	return w
}

// copy adds the files of a site folder that keep picks.
func (w *Workload) copy(site fs.FS, keep func(name string) bool) {
	err := fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !keep(name) {
			return err
		}
		text, err := fs.ReadFile(site, name)
		w.set(name, string(text))
		return err
	})
	if err != nil {
		panic(err)
	}
}
