package cache_test

import (
	"context"
	"errors"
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

func ExampleErrNotFound() {
	stock := map[string]int{"kettle": 3}
	counts, err := cache.New(cache.Config{}, func(_ context.Context, product string) (int, error) {
		count, ok := stock[product]
		if !ok {
			return 0, cache.ErrNotFound
		}
		return count, nil
	})
	if err != nil {
		log.Fatal(err)
	}
	defer counts.Close()

	_, err = counts.Get(context.Background(), "toaster")
	fmt.Println(errors.Is(err, cache.ErrNotFound))
	// Output: true
}
