package throttle

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/gofiber/fiber/v2"
)

// ClientAddr returns the client's address: the peer's or, if that is a trusted proxy, the last one
// in X-Forwarded-For that is not. Entries before that one are the client's own claims.
func (t *Throttle) ClientAddr(c *fiber.Ctx) netip.Addr { return t.proxies.clientAddr(c) }

// FromProxy reports whether the request's connection comes from a trusted proxy.
func (t *Throttle) FromProxy(c *fiber.Ctx) bool { return t.proxies.connected(c) }

type proxies []netip.Prefix

func parseProxies(entries []string) (proxies, error) {
	var trusted proxies
	for _, entry := range entries {
		prefix, err := netip.ParsePrefix(entry)
		if addr, ok := parseAddr(entry); ok {
			prefix, err = addr.Prefix(addr.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("TrustedProxies has %q, which is neither an address nor a CIDR range", entry)
		}
		trusted = append(trusted, prefix)
	}
	return trusted, nil
}

func (p proxies) contain(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
}

// connected asks the connection, since the request's address may have been replaced with the client's.
func (p proxies) connected(c *fiber.Ctx) bool {
	if len(p) == 0 {
		return false
	}
	addr, ok := c.Context().Conn().RemoteAddr().(*net.TCPAddr)
	return ok && p.contain(addr.AddrPort().Addr().Unmap().WithZone(""))
}

func (p proxies) clientAddr(c *fiber.Ctx) netip.Addr {
	addr := peer(c)
	if !p.contain(addr) {
		return addr
	}
	for _, line := range slices.Backward(c.Request().Header.PeekAll(fiber.HeaderXForwardedFor)) {
		for len(line) > 0 {
			comma := bytes.LastIndexByte(line, ',')
			hop, ok := parseAddr(string(bytes.TrimSpace(line[comma+1:])))
			if !ok {
				return addr
			}
			if addr = hop; !p.contain(addr) {
				return addr
			}
			line = line[:max(comma, 0)]
		}
	}
	return addr
}

func peer(c *fiber.Ctx) netip.Addr {
	addr, _ := netip.AddrFromSlice(c.Context().RemoteIP())
	return addr.Unmap()
}

// parseAddr also takes an address with a port, which some load balancers write.
func parseAddr(text string) (netip.Addr, bool) {
	addr, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		addr = withPort.Addr()
	}
	return addr.Unmap().WithZone(""), addr.IsValid()
}
