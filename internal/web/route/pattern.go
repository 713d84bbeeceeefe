package route

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
)

const wildcard = "*"

// Pattern is a declared path such as /products/:id or /files/*.
type Pattern struct {
	source   string
	segments []string
	names    []string
	encoded  string // the whole path, if there are no parameters
}

// Parse checks a declared path. A trailing slash is dropped.
func Parse(path string) (*Pattern, error) {
	if !strings.HasPrefix(path, "/") {
		return nil, fmt.Errorf("path %q must start with /", path)
	}
	p := &Pattern{segments: strings.FieldsFunc(path, isSlash)}
	p.source = "/" + strings.Join(p.segments, "/")
	for i, segment := range p.segments {
		name, isParam := ParamName(segment)
		switch {
		case !isParam && !validSegment(segment), isParam && name == "":
			return nil, fmt.Errorf("path %q: %q is not a valid segment", path, segment)
		case segment == wildcard && i != len(p.segments)-1:
			return nil, fmt.Errorf("path %q: * must come last", path)
		case isParam && slices.Contains(p.names, name):
			return nil, fmt.Errorf("path %q: parameter %q appears twice", path, name)
		case isParam:
			p.names = append(p.names, name)
		}
	}
	if p.Fixed() {
		p.encoded = string(p.appendSegments(nil, nil))
	}
	return p, nil
}

// ParamName returns the name of the parameter that a segment of a declared path stands for, if it does.
func ParamName(segment string) (string, bool) {
	if segment == wildcard {
		return wildcard, true
	}
	return strings.CutPrefix(segment, ":")
}

// String returns the path as declared.
func (p *Pattern) String() string { return p.source }

// Names returns the names of the parameters, in order.
func (p *Pattern) Names() []string { return p.names }

// Fixed reports whether the pattern has no parameters.
func (p *Pattern) Fixed() bool { return len(p.names) == 0 }

// Matches reports whether a percent-encoded path is one of the pattern's or, if partial is set, could be the start of one.
func (p *Pattern) Matches(path string, partial bool) bool {
	segments := strings.Split(strings.TrimPrefix(path, "/"), "/")
	if !partial {
		segments = strings.FieldsFunc(path, isSlash)
	}
	for i, encoded := range segments {
		if i == len(p.segments) {
			return partial && encoded == ""
		}
		segment, _ := Decode(encoded)
		switch own := p.segments[i]; {
		case own == wildcard:
			return true
		case own[0] != ':' && own != segment && (!partial || i < len(segments)-1 || !strings.HasPrefix(own, segment)):
			return false
		}
	}
	return partial || len(segments) == len(p.segments)
}

// Outranks reports whether p would win over other in a [Tree], for a path that matches both.
func (p *Pattern) Outranks(other *Pattern) bool {
	rank := func(segment string) int {
		if segment == wildcard {
			return 0
		} else if segment[0] == ':' {
			return 1
		}
		return 2
	}
	return slices.CompareFunc(p.segments, other.segments, func(a, b string) int { return rank(a) - rank(b) }) > 0
}

// Translate parses slug as this pattern in another language. It must keep the parameters and their order.
func (p *Pattern) Translate(slug string) (*Pattern, error) {
	q, err := Parse(slug)
	if err == nil && !slices.Equal(p.names, q.names) {
		return nil, fmt.Errorf("slug %q must have the parameters of %q, in the same order", slug, p.source)
	}
	return q, err
}

// Fill returns the path for Fiber's router, which decodes it before it splits it. A slash inside a
// parameter is therefore encoded twice, so that a route of the same pattern still matches.
func (p *Pattern) Fill(values []string) string {
	if p.Fixed() {
		return p.encoded
	}
	return strings.ReplaceAll(string(p.Append(make([]byte, 0, 64), values)), "%2F", "%252F")
}

// Append appends the percent-encoded path for the given parameter values.
func (p *Pattern) Append(dst []byte, values []string) []byte {
	if p.Fixed() {
		return append(dst, p.encoded...)
	}
	return p.appendSegments(dst, values)
}

func (p *Pattern) appendSegments(dst []byte, values []string) []byte {
	if len(p.segments) == 0 {
		return append(dst, '/')
	}
	for _, segment := range p.segments {
		switch {
		case segment == wildcard:
			dst = AppendEncoded(dst, values[0])
		case segment[0] == ':':
			dst, values = appendSegment(dst, values[0]), values[1:]
		default:
			dst = appendSegment(dst, segment)
		}
	}
	return dst
}

// AppendEncoded appends the segments of a decoded path, each after a slash and percent-encoded.
func AppendEncoded(dst []byte, path string) []byte {
	for segment := range strings.SplitSeq(path, "/") {
		if segment != "" {
			dst = appendSegment(dst, segment)
		}
	}
	return dst
}

// escapes has what [url.PathEscape] makes of each byte that it changes. That function would allocate for each slug outside ASCII.
var escapes = func() (table [256]string) {
	for c := range table {
		if escaped := url.PathEscape(string([]byte{byte(c)})); len(escaped) > 1 {
			table[c] = escaped
		}
	}
	return table
}()

func appendSegment(dst []byte, segment string) []byte {
	dst, start := append(dst, '/'), 0
	for i := range len(segment) {
		if escaped := escapes[segment[i]]; escaped != "" {
			dst, start = append(append(dst, segment[start:i]...), escaped...), i+1
		}
	}
	return append(dst, segment[start:]...)
}
