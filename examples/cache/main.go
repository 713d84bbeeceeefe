// Command cache is a plain Fiber app that keeps a slow lookup in Weir's cache alone.
//
//	go run ./examples/cache
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"sync/atomic"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/cache"
)

var lookups atomic.Int64

// lookUp stands in for a slow query. It numbers its answers, to show which come from the cache.
func lookUp(_ context.Context, city string) (string, error) {
	time.Sleep(200 * time.Millisecond)
	return fmt.Sprintf("Rain in %s (lookup %d)", city, lookups.Add(1)), nil
}

func main() {
	addr := flag.String("addr", "127.0.0.1:3000", "address to listen on")
	flag.Parse()

	forecasts, err := cache.New(cache.Config{}, lookUp)
	if err != nil {
		log.Fatal(err)
	}

	app := fiber.New()
	app.Get("/forecasts/:city", func(c *fiber.Ctx) error {
		forecast, err := forecasts.Get(c.UserContext(), c.Params("city"))
		if err != nil {
			return err
		}
		return c.SendString(forecast)
	})
	app.Delete("/forecasts/:city", func(c *fiber.Ctx) error {
		return forecasts.Invalidate(c.UserContext(), c.Params("city"))
	})
	log.Fatal(app.Listen(*addr))
}
