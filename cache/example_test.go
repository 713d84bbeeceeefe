package cache_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir/cache"
)

func Example() {
	prices, err := cache.New[int](cache.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer prices.Close()

	for range 2 {
		price, _ := prices.Get(context.Background(), "kettle", func(context.Context) (int, error) {
			fmt.Println("asking the database")
			return 49, nil
		})
		fmt.Println(price)
	}
	// Output:
	// asking the database
	// 49
	// 49
}
