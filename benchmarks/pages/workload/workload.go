// Package workload holds the pages that the stacks are compared on. Each is a Weir site folder,
// from which package port derives the same page for every peer.
package workload

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/weir/weir/examples/demo"
)

// Origin is the public URL of every stack.
const Origin = "https://shop.example"

// Workload is one page, or one view behind many addresses.
type Workload struct {
	Name, Title string
	Files       fstest.MapFS
	View        string
	Data        any      // what the loader returns
	Paths       []string // declared paths
	Locales     []string // those that are asked for, English first
}

// Addresses returns what the load generator asks for.
func (w *Workload) Addresses() []string {
	var addresses []string
	for _, locale := range w.Locales {
		for _, path := range w.Paths {
			addresses = append(addresses, "/"+locale+path)
		}
	}
	return addresses
}

// Views returns the text of each view by name.
func (w *Workload) Views() map[string]string {
	views := map[string]string{}
	for name, file := range w.Files {
		if view, ok := strings.CutPrefix(name, "views/"); ok {
			views[strings.TrimSuffix(view, ".html")] = string(file.Data)
		}
	}
	return views
}

func (w *Workload) set(name, text string) { w.Files[name] = &fstest.MapFile{Data: []byte(text)} }

// All returns the reference page, then the others.
func All() []*Workload {
	return []*Workload{reference(), small(), large(), table(), mapData(), deep(), formatted(), scripts(), manyRoutes(), manyLocales()}
}

// Named returns one workload.
func Named(name string) (*Workload, error) {
	all := append(All(), ShopProducts())
	if i := slices.IndexFunc(all, func(w *Workload) bool { return w.Name == name }); i >= 0 {
		return all[i], nil
	}
	return nil, fmt.Errorf("there is no workload %q", name)
}

// reference is the demo's catalogue. Other pages and the slugs are left out, so that peers need no table of paths.
func reference() *Workload {
	w := &Workload{
		Name: "reference", Title: "Reference page", Files: fstest.MapFS{},
		View: "pages/catalogue", Data: demo.Catalogue(), Paths: []string{"/catalogue"}, Locales: []string{"en"},
	}
	w.copy(demo.Files(), func(name string) bool {
		return name == "views/pages/catalogue.html" || slices.Contains([]string{"locales", "static", "views/layouts", "views/partials"}, path.Dir(name))
	})
	return w
}

func manyRoutes() *Workload {
	w := reference()
	w.Name, w.Title, w.Paths = "routes", "1,000 routes", nil
	for i := range 1000 {
		w.Paths = append(w.Paths, fmt.Sprintf("/shelf-%d/tea-%d", i%40, i))
	}
	return w
}

func manyLocales() *Workload {
	w := reference()
	w.Name, w.Title = "locales", "50 locales"
	w.Locales = strings.Fields(`en de pl ar ja fr es it pt nl sv da fi nb is cs sk sl hr hu ro bg el tr ru uk lt lv et ca
		eu gl ga cy sq mk ka hy az kk hi bn ta te th vi id ms ko zh`)
	for _, locale := range w.Locales[5:] {
		w.Files["locales/"+locale+".json"] = w.Files["locales/de.json"]
	}
	return w
}
