package main

import (
	"context"
	"fmt"
	"html/template"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/a-h/templ"
	"github.com/gofiber/fiber/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/weir/weir/benchmarks/pages/port"
	"github.com/weir/weir/benchmarks/pages/workload"
	"github.com/valyala/bytebufferpool"
	"github.com/valyala/fasthttp"
)

// renderer writes one address of a workload.
type renderer func(io.Writer) error

// compiled holds, by workload, what quicktemplate and templ made of it.
var compiled = map[string]struct {
	quick, templ func(io.Writer, *page, any) error
}{}

//nolint:unused // the generated code calls it
func register[T any](name string, quick func(io.Writer, *page, T), component func(*page, T) templ.Component) {
	entry := compiled[name]
	entry.quick = func(w io.Writer, p *page, data any) error { quick(w, p, data.(T)); return nil }
	entry.templ = func(w io.Writer, p *page, data any) error {
		return component(p, data.(T)).Render(context.Background(), w)
	}
	compiled[name] = entry
}

// peer returns the renderers of a stack by address.
func peer(stack string, w *workload.Workload) (map[string]renderer, error) {
	messages, err := convertMessages(w)
	if err != nil {
		return nil, err
	}
	renderers, asset := map[string]renderer{}, port.Assets(w)
	for _, locale := range w.Locales {
		for _, path := range w.Paths {
			p, render := newPage(messages, locale, path), compiled[w.Name].quick
			switch stack {
			case "quicktemplate", "fixed":
			case "bare":
				p.bare = messages.bare[locale]
			case "templ":
				render = compiled[w.Name].templ
			case "html/template":
				set, err := parseViews(w, p.funcs(asset))
				if err != nil {
					return nil, err
				}
				render = func(out io.Writer, _ *page, data any) error { return set.ExecuteTemplate(out, w.View, data) }
			default:
				return nil, fmt.Errorf("there is no stack %q", stack)
			}
			renderers["/"+locale+path] = func(out io.Writer) error { return render(out, p, w.Data) }
		}
	}
	return renderers, nil
}

// parseViews makes a set with its functions bound once, so that a request neither clones nor locks it.
func parseViews(w *workload.Workload, funcs template.FuncMap) (*template.Template, error) {
	set, views := template.New("").Funcs(funcs), w.Views()
	for _, name := range append(slices.Sorted(maps.Keys(views)), w.View) {
		if _, err := set.New(name).Parse(views[name]); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// buffers keeps every buffer. bytebufferpool's own pool would size itself by the empty ones that
// SwapBody returns, and then drop those that hold a page.
var buffers = sync.Pool{New: func() any { return new(bytebufferpool.ByteBuffer) }}

var gzipWriters = sync.Pool{New: func() any {
	w, _ := gzip.NewWriterLevel(nil, gzip.BestSpeed)
	return w
}}

// serveFixed sends the same bytes every time, which is the most that Fiber and the kernel allow any stack.
func serveFixed(addr string, render renderer) error {
	var page bytebufferpool.ByteBuffer
	if err := render(&page); err != nil {
		return err
	}
	gzipped := fasthttp.AppendGzipBytes(nil, page.B)
	server := fiber.New(fiber.Config{DisableStartupMessage: true})
	server.Use(func(c *fiber.Ctx) error {
		c.Response().Header.SetContentType(fiber.MIMETextHTMLCharsetUTF8)
		if !c.Request().Header.HasAcceptEncoding("gzip") {
			return c.Send(page.B)
		}
		c.Response().Header.SetContentEncoding("gzip")
		return c.Send(gzipped)
	})
	return server.Listen(addr)
}

// servePeer routes by one map lookup and compresses in the handler, both faster than Fiber's own ways.
func servePeer(addr string, renderers map[string]renderer) error {
	server := fiber.New(fiber.Config{DisableStartupMessage: true})
	server.Use(func(c *fiber.Ctx) error {
		render := renderers[c.Path()]
		if render == nil {
			return fiber.ErrNotFound
		}
		return send(c, render)
	})
	return server.Listen(addr)
}

func send(c *fiber.Ctx, render renderer) error {
	c.Response().Header.SetContentType(fiber.MIMETextHTMLCharsetUTF8)
	page := buffers.Get().(*bytebufferpool.ByteBuffer)
	defer buffers.Put(page)
	page.Reset()
	if err := render(page); err != nil {
		return err
	}
	if !c.Request().Header.HasAcceptEncoding("gzip") {
		page.B = c.Response().SwapBody(page.B)
		return nil
	}
	c.Response().Header.SetContentEncoding("gzip")
	zip := gzipWriters.Get().(*gzip.Writer)
	defer gzipWriters.Put(zip)
	zip.Reset(c.Response().BodyWriter())
	if _, err := zip.Write(page.B); err != nil {
		return err
	}
	return zip.Close()
}
