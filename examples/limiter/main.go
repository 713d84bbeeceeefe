// Command limiter is a plain Fiber app whose slow route is guarded by Weir's limiter alone.
//
//	go run ./examples/limiter
package main

import (
	"flag"
	"log"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/render"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:3000", "address to listen on")
	flag.Parse()

	app := fiber.New()
	// Routes that come before the limiter never wait.
	app.Get("/healthz", func(c *fiber.Ctx) error { return c.SendString("ok") })

	// The numbers are tiny so that a few requests show a refusal. Leave them out for the defaults.
	limiter, err := render.NewLimiter(render.LimiterConfig{Slots: 2, Queue: 2})
	if err != nil {
		log.Fatal(err)
	}
	app.Use(limiter.Middleware())

	app.Get("/report", func(c *fiber.Ctx) error {
		time.Sleep(500 * time.Millisecond) // a real query takes c.UserContext(), which has the deadline
		return c.SendString("report")
	})
	log.Fatal(app.Listen(*addr))
}
