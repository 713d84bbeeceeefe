package view

import (
	"bytes"
	"cmp"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/weir/weir/render/view/internal/escape"
	"github.com/weir/weir/render/view/internal/value"
)

// pathText is a part of a URL that the view spells out, which needs no escaping.
type pathText string

var pathTextType = reflect.TypeFor[pathText]()

func appendURL(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	u := e.newPath(textOf(args[0]))
	for _, part := range args[1:] {
		switch part = value.Concrete(part); {
		case part.CanInt() && value.Plain(part):
			u.addInt(part.Int())
		case part.IsValid() && part.Type() == pathTextType:
			u.addVerbatim(part.String())
		default:
			u.add(textOf(part))
		}
	}
	return e.appendURL(dst, &u), nil
}

// A pathBuilder puts together the arguments of url.
type pathBuilder struct {
	path  []byte
	query bool // the path has reached its query
	dots  bool // a value is "." or ".."
}

func (e *env) newPath(start string) pathBuilder {
	return pathBuilder{path: append(e.path[:0], start...), query: strings.Contains(start, "?")}
}

func (u *pathBuilder) addVerbatim(text string) {
	u.path, u.query = append(u.path, text...), u.query || strings.Contains(text, "?")
}

func (u *pathBuilder) addInt(n int64) { u.path = strconv.AppendInt(u.path, n, 10) }

func (u *pathBuilder) add(text string) {
	if u.query {
		u.path = append(u.path, url.QueryEscape(text)...)
		return
	}
	u.path, u.dots = append(u.path, url.PathEscape(text)...), u.dots || text == "." || text == ".."
}

func (e *env) appendURL(dst []byte, u *pathBuilder) []byte {
	e.path = u.path
	path := value.Borrow(u.path)
	if u.dots {
		path = disarmDots(path)
	}
	return e.absolute(e.site.AppendURL(dst, e.Table.Locale(), path), len(dst))
}

// absolute puts the scope's origin, if it has one, before the address at dst[start:], unless that has a host.
func (e *env) absolute(dst []byte, start int) []byte {
	if address := dst[start:]; e.Origin == "" || !bytes.HasPrefix(address, []byte("/")) || bytes.HasPrefix(address, []byte("//")) {
		return dst
	}
	return slices.Insert(dst, start, []byte(strings.TrimSuffix(e.Origin, "/"))...)
}

// disarmDots keeps a value such as ".." from leading to another page. Browsers resolve
// such a segment even if it is percent-encoded, so it is encoded twice.
func disarmDots(address string) string {
	end := strings.IndexAny(address+"?", "?#")
	segments := strings.Split(address[:end], "/")
	for i, segment := range segments {
		if segment == "." || segment == ".." {
			segments[i] = strings.Repeat("%252E", len(segment))
		}
	}
	return strings.Join(segments, "/") + address[end:]
}

func appendAsset(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	address, err := e.site.Asset(strings.Clone(textOf(args[0])))
	return e.absolute(append(append(dst, baseOf(e.site, e.Table.Locale())...), address...), len(dst)), err
}

func baseOf(site Site, locale string) string {
	if based, ok := site.(interface{ Base(locale string) string }); ok {
		return based.Base(locale)
	}
	return ""
}

func appendAbsolute(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	address := textOf(args[0])
	if strings.HasPrefix(address, "/") && !strings.HasPrefix(address, "//") {
		dst = append(dst, strings.TrimSuffix(cmp.Or(e.Origin, e.Links.Origin), "/")...)
	}
	return append(dst, address...), nil
}

var (
	attributeChain = sync.OnceValue(func() *escape.Chain { return escape.For(escape.Attr) })
	hrefChain      = sync.OnceValue(func() *escape.Chain { return must(escape.ForAttribute("link", "href")) })
)

func appendAlternates(e *env, dst []byte, _ []reflect.Value) ([]byte, error) {
	if e.Links.NoAlternates {
		return dst, nil
	}
	start := len(dst)
	link := func(tag, address string) {
		if len(dst) > start {
			dst = append(dst, '\n')
		}
		dst = attributeChain().Append(append(dst, `<link rel="alternate" hreflang="`...), tag)
		dst = append(hrefChain().Append(append(dst, `" href="`...), address), `">`...)
	}
	for i := range e.Links.Languages {
		if l := &e.Links.Languages[i]; !l.Missing {
			for tag := range strings.SplitSeq(cmp.Or(l.Hreflang, l.Tag), " ") {
				link(tag, l.Absolute)
			}
		}
	}
	if e.Links.Default != "" {
		link("x-default", e.Links.Default)
	}
	return dst, nil
}
