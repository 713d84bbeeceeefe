package cache_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir/cache"
)

func Example() {
	prices, err := cache.New(cache.Config{}, func(_ context.Context, product string) (int, error) {
		fmt.Println("asking the database about the", product)
		return 49, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	defer prices.Close()

	for range 2 {
		price, _ := prices.Get(context.Background(), "kettle")
		fmt.Println(price)
	}
	// Output:
	// asking the database about the kettle
	// 49
	// 49
}
