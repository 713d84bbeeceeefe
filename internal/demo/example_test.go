package demo_test

import (
	"fmt"

	"github.com/weir/weir/internal/demo"
)

func Example() {
	fmt.Println(len(demo.Catalogue().Products), "cards")
	// Output: 12 cards
}
