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
	// The path is put together at the end of dst, and the URL then takes its place.
	start, dots := len(dst), false
	dst = append(dst, textOf(args[0])...)
	for _, part := range args[1:] {
		switch part = value.Concrete(part); {
		case part.CanInt() && value.Plain(part):
			dst = strconv.AppendInt(dst, part.Int(), 10)
		case part.IsValid() && part.Type() == pathTextType:
			dst = append(dst, part.String()...)
		case bytes.IndexByte(dst[start:], '?') >= 0:
			dst = append(dst, url.QueryEscape(textOf(part))...)
		default:
			text := url.PathEscape(textOf(part))
			dst, dots = append(dst, text...), dots || text == "." || text == ".."
		}
	}
	if dots {
		dst = append(dst[:start], disarmDots(string(dst[start:]))...)
	}
	end := len(dst)
	dst = e.site.AppendURL(dst, e.Table.Locale(), value.Borrow(dst[start:]))
	return e.absolute(append(dst[:start], dst[end:]...), start), nil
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
