package intake

import (
	"time"

	"github.com/valyala/fasthttp"
	"golang.org/x/time/rate"
)

// SmallBody is the size of a body that is always taken, and that an idle connection may keep memory for.
const SmallBody = 32 << 10

// Large bodies may be announced at bodyRate bytes a second, after a burst of bodyBurst.
const (
	bodyRate  = 32 << 20
	bodyBurst = 256 << 20
)

// LimitBodies returns a hook for a server's HeaderReceived. fasthttp allocates a body when it is
// announced and holds it until the read times out, so bounding the rate of announcements bounds
// the memory. Past that rate a large body fails as too large.
func LimitBodies(largest int) func(*fasthttp.RequestHeader) fasthttp.RequestConfig {
	budget := rate.NewLimiter(bodyRate, max(bodyBurst, largest))
	return func(h *fasthttp.RequestHeader) (cfg fasthttp.RequestConfig) {
		size := h.ContentLength()
		if size == -1 { // chunked
			size = largest
		}
		if size > SmallBody && size <= largest && !budget.AllowN(time.Now(), size) {
			cfg.MaxRequestBodySize = SmallBody
		}
		return cfg
	}
}
