package encoded

import (
	"strconv"
	"strings"

	"github.com/gofiber/fiber/v2/utils"
	"github.com/valyala/fasthttp"
)

// Encoding is a content coding. A greater one is smaller on the wire.
type Encoding uint8

// The content codings.
const (
	Identity Encoding = iota
	Gzip
	Brotli
	encodings
)

var encodingNames = [encodings]string{Gzip: "gzip", Brotli: "br"}

// Accepted is the set of encodings that a client takes. Identity is always sent as a last resort.
type Accepted uint8

// Has reports whether the client takes e.
func (a Accepted) Has(e Encoding) bool { return a&(1<<e) != 0 }

var acceptEncoding = []byte(fasthttp.HeaderAcceptEncoding)

// Accepts reads a request's Accept-Encoding header.
func Accepts(h *fasthttp.RequestHeader) Accepted {
	var named, allowed Accepted
	others := false
	for item := range strings.SplitSeq(utils.UnsafeString(h.PeekCanonical(acceptEncoding)), ",") {
		name, weight, _ := strings.Cut(item, ";")
		name = strings.TrimSpace(name)
		if name == "*" {
			others = positive(weight)
		}
		for e := Gzip; e < encodings; e++ {
			if strings.EqualFold(name, encodingNames[e]) {
				named |= 1 << e
				if positive(weight) {
					allowed |= 1 << e
				}
			}
		}
	}
	if others {
		allowed |= ^named
	}
	return allowed
}

func positive(weight string) bool {
	_, number, found := strings.Cut(weight, "=")
	if !found {
		return true
	}
	q, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return err == nil && q > 0
}
