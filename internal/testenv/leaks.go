package testenv

import (
	"testing"

	"go.uber.org/goleak"
)

// RunWithoutLeaks is a TestMain that fails if a goroutine outlives the tests, other than those
// that a library gives no way to stop.
func RunWithoutLeaks(m *testing.M) {
	goleak.VerifyTestMain(m,
		// fasthttp's clock, the cleaner of its worker pool and its compression workers.
		goleak.IgnoreAnyFunction("github.com/valyala/fasthttp.updateServerDate.func1"),
		goleak.IgnoreAnyFunction("github.com/valyala/fasthttp.(*workerPool).Start.func2"),
		goleak.IgnoreAnyFunction("github.com/valyala/fasthttp/stackless.funcWorker"),
		// What the caller has started on purpose, and the clock and the cleaners of Fiber's middleware.
		goleak.IgnoreCurrent(),
		goleak.IgnoreAnyFunction("github.com/gofiber/fiber/v2/middleware/cache.New.func2"),
		goleak.IgnoreAnyFunction("github.com/gofiber/fiber/v2/internal/memory.(*Storage).gc"),
		goleak.IgnoreAnyFunction("github.com/gofiber/fiber/v2/internal/storage/memory.(*Storage).gc"),
		// After many failed dials go-redis probes once a second, and sees Close only when it next wakes.
		goleak.IgnoreAnyFunction("github.com/redis/go-redis/v9/internal/pool.(*ConnPool).tryDial"),
	)
}
