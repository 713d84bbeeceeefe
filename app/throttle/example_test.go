package throttle_test

import (
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app/throttle"
)

func Example() {
	limits, err := throttle.New(throttle.Config{
		RateLimits: []throttle.Rule{{Per: "address", Rate: "2/h"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer limits.Close()

	app := fiber.New()
	app.Use(limits.Middleware())
	app.Get("/", func(c *fiber.Ctx) error { return c.SendString("Hello") })

	for range 3 {
		response, err := app.Test(httptest.NewRequest(fiber.MethodGet, "/", nil), -1)
		if err != nil {
			log.Fatal(err)
		}
		response.Body.Close()
		fmt.Println(response.StatusCode, response.Header.Get("RateLimit-Remaining"))
	}
	// Output:
	// 200 1
	// 200 0
	// 429 0
}
