package demo_test

import (
	"fmt"

	"github.com/weir/weir/examples/demo"
)

func Example() {
	fmt.Println(len(demo.Catalogue().Products), "cards")
	// Output: 12 cards
}
