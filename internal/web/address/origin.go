package address

import (
	"errors"
	"net/url"
	"strings"

	"github.com/weir/weir/internal/web/route"
	"golang.org/x/net/idna"
)

// An Origin is a place where the site is served: public-url, or one of the domains.
type Origin struct {
	Index int    // in Map.Origins
	URL   string // scheme and host, such as https://example.com; empty if public-url is not set
	Base  string // percent-encoded, such as /shop; empty at the root

	host, port string
	bare       *Locale // served without a prefix, or nil
}

var errOrigin = errors.New("must be an address such as https://example.com or https://example.com/shop, with no query")

// ParseOrigin reads public-url or a domain, and spells it as browsers do.
func ParseOrigin(text string) (*Origin, error) {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return nil, errOrigin
	}
	host, port := splitHost(strings.ToLower(u.Host))
	host, err = idna.ToASCII(host)
	if _, valid := route.Decode(u.EscapedPath()); err != nil || !valid {
		return nil, errOrigin
	}
	o := &Origin{URL: u.Scheme + "://" + host, Base: string(route.AppendEncoded(nil, u.Path)), host: host}
	if isDefault := u.Scheme == "http" && port == ":80" || u.Scheme == "https" && port == ":443"; !isDefault {
		o.URL, o.port = o.URL+port, port
	}
	return o, nil
}

// splitHost leaves the colon on the port, and the brackets on an IPv6 address.
func splitHost(header string) (host, port string) {
	if i := strings.LastIndexByte(header, ':'); i > strings.LastIndexByte(header, ']') {
		header, port = header[:i], header[i:]
	}
	return strings.TrimSuffix(header, "."), port
}

// cutBase returns what follows the base path, or false if path is not below it.
func (o *Origin) cutBase(path string) (rest string, ok bool) {
	if rest, ok := strings.CutPrefix(path, o.Base); ok && (o.Base == "" || rest == "" || rest[0] == '/') {
		return rest, true
	}
	// Clients differ in which characters they percent-encode.
	end := 0
	for range strings.Count(o.Base, "/") {
		if end >= len(path) {
			return path, false
		}
		segment, _, _ := strings.Cut(path[end+1:], "/")
		end += 1 + len(segment)
	}
	got, _ := route.Decode(path[:end])
	if want, _ := route.Decode(o.Base); got != want {
		return path, false
	}
	return path[end:], true
}

// OriginFor returns the origin that a request is for. A host that is not configured gets the first.
func (m *Map) OriginFor(hostHeader, path string) *Origin {
	best, bestScore := m.Origins[0], -1
	if len(m.Origins) == 1 {
		return best
	}
	host, port := splitHost(hostHeader)
	for _, o := range m.Origins {
		if !strings.EqualFold(host, o.host) {
			continue
		}
		// A proxy may change the port, so it only tells apart the origins that share a name.
		score := 0
		if port == o.port {
			score = 1 << 20
		}
		if _, below := o.cutBase(path); below {
			score += 1 + len(o.Base)
		}
		if score > bestScore {
			best, bestScore = o, score
		}
	}
	return best
}
