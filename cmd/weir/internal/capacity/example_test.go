package capacity_test

import (
	"context"
	"fmt"
	"log"

	"github.com/weir/weir/cmd/weir/internal/capacity"
)

func Example() {
	result, err := capacity.Measure(context.Background(), capacity.Config{Source: "http://127.0.0.1:3000/en/"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.MaxSafeRate, result.Diagnosis)
}
