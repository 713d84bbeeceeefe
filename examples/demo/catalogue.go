package demo

import (
	"encoding/json"
	"io/fs"
	"sync"

	"github.com/weir/weir/views"
)

// Files returns the demo's site folder.
func Files() fs.FS { return views.Demo }

// CataloguePage is the dot of the view pages/catalogue.
type CataloguePage struct {
	Products []Product
}

// Product is one card of the catalogue.
type Product struct {
	ID, Name, Origin string
	Price            float64 // in euros
	Stock            int
	Celsius, Minutes int // how to brew it
}

// Catalogue returns the data of the reference page. Callers share it and must not change it.
func Catalogue() *CataloguePage { return catalogue() }

// The products come from the file that serves the page when the folder runs without Go code.
var catalogue = sync.OnceValue(func() *CataloguePage {
	var page CataloguePage
	text, err := fs.ReadFile(views.Demo, "data/catalogue.json")
	if err == nil {
		err = json.Unmarshal(text, &page)
	}
	if err != nil {
		panic(err)
	}
	return &page
})
