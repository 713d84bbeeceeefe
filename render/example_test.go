package render_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/render"
)

func Example() {
	limiter, err := render.NewLimiter(render.LimiterConfig{Slots: 10})
	if err != nil {
		log.Fatal(err)
	}
	defer limiter.Close()

	app := fiber.New()
	app.Get("/healthz", func(c *fiber.Ctx) error { return c.SendString("ok") }) // before Use: never waits
	app.Use(limiter.Middleware())
	app.Get("/", func(c *fiber.Ctx) error { return c.SendString("Hello") })

	response, err := app.Test(httptest.NewRequest(fiber.MethodGet, "/", nil), -1)
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	fmt.Println(response.Status, limiter.Stats().Started)
	// Output: 200 OK 1
}

func ExampleLimiter_Do() {
	limiter, err := render.NewLimiter(render.LimiterConfig{Slots: 2})
	if err != nil {
		log.Fatal(err)
	}
	defer limiter.Close()

	ctx := render.WithPriority(context.Background(), render.Low)
	err = limiter.Do(ctx, func(context.Context) error {
		fmt.Println("active:", limiter.Stats().Active)
		return nil
	})
	fmt.Println("error:", err)
	// Output:
	// active: 1
	// error: <nil>
}
