package cldr_test

import (
	"fmt"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

func Example() {
	pl := cldr.For("pl-PL")
	fmt.Println(pl.Cardinal(cldr.Int(22)), pl.Cardinal(cldr.Int(25)))
	fmt.Printf("%s\n", pl.AppendNumber(nil, cldr.Float(2.5)))
	fmt.Printf("%s\n", pl.AppendDate(nil, time.Date(2027, 3, 8, 0, 0, 0, 0, time.UTC), cldr.Long))
	fmt.Printf("%s\n", cldr.For("en").AppendCurrency(nil, cldr.Float(1299.5), "EUR"))
	// Output:
	// few many
	// 2,5
	// 8 marca 2027
	// €1,299.50
}
