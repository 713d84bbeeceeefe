package pagedata_test

import (
	"fmt"
	"testing/fstest"

	"github.com/weir/weir/internal/pagedata"
)

func Example() {
	files := fstest.MapFS{"data/pricing.json": {Data: []byte(`{"seats": 1000000, "price": 9.5}`)}}
	fmt.Println(pagedata.Read(files, "data/pricing.json"))
	// Output: map[price:9.5 seats:1000000] <nil>
}
