package throttle

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
)

const (
	fromSite    = "site"
	fromAddress = "address"
	fromHeader  = "header"
	fromCookie  = "cookie"
	fromLocal   = "local"
	fromFunc    = "func"
)

// A source is the place in a request where a key or a tier is found.
type source struct {
	kind, name string
	fn         func(*fiber.Ctx) string
}

// A client owns a bucket. It is known by a value or by an address, and the site by neither.
type client struct {
	value   string
	address [16]byte
}

func parseSource(field, text string, fn func(*fiber.Ctx) string, kinds ...string) (source, error) {
	switch {
	case fn != nil && text != "":
		return source{}, fmt.Errorf("set %s or its function, not both", field)
	case fn != nil:
		return source{kind: fromFunc, fn: fn}, nil
	case text == "":
		return source{kind: fromSite}, nil
	}
	kind, name, _ := strings.Cut(text, ":")
	s := source{kind: kind, name: strings.TrimSpace(name)}
	if !slices.Contains(kinds, kind) || (kind == fromSite || kind == fromAddress) != (s.name == "") {
		return source{}, fmt.Errorf("invalid %s %q: use one of %s, with a name where it needs one, as in header:X-API-Key",
			field, text, strings.Join(kinds, ", "))
	}
	return s, nil
}

func (s source) value(c *fiber.Ctx) string {
	switch s.kind {
	case fromHeader:
		return c.Get(s.name)
	case fromCookie:
		return c.Cookies(s.name)
	case fromLocal:
		if local := c.Locals(s.name); local != nil {
			return fmt.Sprint(local)
		}
	case fromFunc:
		return s.fn(c)
	}
	return ""
}

func (s source) client(c *fiber.Ctx, trusted proxies) client {
	if value := s.value(c); value != "" || s.kind == fromSite {
		return client{value: value}
	}
	return clientAt(trusted.clientAddr(c))
}

// member returns the client that an entry of Tier.Keys stands for.
func (s source) member(key string) (client, error) {
	switch {
	case s.kind == fromSite || key == "":
		return client{}, errors.New("it must name a client, in a rule that is per client")
	case s.kind == fromAddress:
		addr, err := netip.ParseAddr(key)
		return clientAt(addr.Unmap()), err
	}
	return client{value: key}, nil
}

// clientAt takes an IPv6 /64 as one client, since one subscriber has all of it.
func clientAt(addr netip.Addr) client {
	who := client{address: addr.As16()}
	if addr.Is6() {
		clear(who.address[8:])
	}
	return who
}
