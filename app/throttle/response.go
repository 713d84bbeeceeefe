package throttle

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
)

const tooManyProblem = `{"title":"Too Many Requests","status":429,"detail":"The rate limit is used up. See Retry-After."}`

// A charge is one request's dealing with one bucket.
type charge struct {
	rule      *rule
	quota     *quota
	hash      uint64
	sharedKey string // empty unless the bucket is in Redis
	debt      time.Duration
}

func (ch charge) remaining() int { return int(max(ch.quota.depth-ch.debt, 0) / ch.quota.interval) }

// reset returns the seconds until the bucket has one more token.
func (ch charge) reset() string {
	wait := ch.debt - ch.quota.depth + time.Duration(ch.remaining()+1)*ch.quota.interval
	return strconv.Itoa(max(wholeSeconds(wait), 1))
}

// describe writes the IETF draft's RateLimit fields, and the three of its earlier versions that
// many clients still read.
func (ch charge) describe(c *fiber.Ctx) {
	remaining, reset := strconv.Itoa(ch.remaining()), ch.reset()
	c.Set("RateLimit-Policy", ch.quota.policy)
	c.Set("RateLimit", `"`+ch.quota.name+`";r=`+remaining+";t="+reset)
	c.Set("RateLimit-Limit", strconv.Itoa(ch.quota.burst))
	c.Set("RateLimit-Remaining", remaining)
	c.Set("RateLimit-Reset", reset)
}

func describeEmptiest(c *fiber.Ctx, paid []charge) {
	slices.MinFunc(paid, func(a, b charge) int { return cmp.Compare(a.remaining(), b.remaining()) }).describe(c)
}

func (ch charge) refuse(c *fiber.Ctx) {
	ch.describe(c)
	c.Status(fiber.StatusTooManyRequests)
	c.Set(fiber.HeaderRetryAfter, ch.reset())
	c.Set(fiber.HeaderCacheControl, "no-store")
	contentType, body := fiber.MIMETextPlainCharsetUTF8, "Too many requests. Please try again later.\n"
	if strings.Contains(c.Get(fiber.HeaderAccept), "json") {
		contentType, body = "application/problem+json", tooManyProblem
	}
	c.Set(fiber.HeaderContentType, contentType)
	c.Response().SetBodyString(body)
}
