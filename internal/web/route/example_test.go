package route_test

import (
	"fmt"

	"github.com/weir/weir/internal/web/route"
)

func Example() {
	pattern, _ := route.Parse("/products/:id")
	var tree route.Tree[string]
	tree.Add(pattern, new("product"))

	page, params := tree.Match("/products/%C5%BCaba", nil)
	fmt.Println(*page, params)

	polish, _ := pattern.Translate("/produkty/:id")
	fmt.Println(string(polish.Append(nil, params)))
	// Output:
	// product [żaba]
	// /produkty/%C5%BCaba
}
