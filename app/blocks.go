package app

import (
	"errors"
	"slices"
	"strings"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/web/encoded"
	"github.com/weir/weir/render/view"
)

// Blocks lets htmx and Turbo ask for a part of the page. If a request's HX-Target or Turbo-Frame header
// is one of the names, the answer is only the view's block of that name, with the page's data as its dot.
func Blocks(names ...string) Option { return func(o *options) { o.blocks = names } }

// Block answers with one block or define of the view in place of the whole page.
// A request header that the loader reads to decide this is added to Vary.
func (r *Request) Block(name string) { r.block = name }

var blockHeaders = []byte("HX-Target, Turbo-Frame")

// askedBlock returns the block of the page that a request names, or "", and marks the response as depending on that.
func (p *page) askedBlock(c *fiber.Ctx) string {
	if p.blocks == nil {
		return ""
	}
	encoded.AddVary(&c.Response().Header, blockHeaders)
	target := c.Get("HX-Target", c.Get("Turbo-Frame"))
	if i := slices.Index(p.blocks, target[strings.IndexByte(target, '#')+1:]); i >= 0 { // some clients send "div#name"
		return p.blocks[i]
	}
	return ""
}

// chooseBlock narrows the work to the block that the loader has named, or else the request.
func (w *rendering) chooseBlock() error {
	name, asked := w.reply().block, false
	if name == "" {
		name, asked = w.askedBlock, true
	}
	if name == "" {
		return nil
	}
	block, err := w.site.blockHandler(w.release, w.handler, name)
	if asked && errors.Is(err, view.ErrNoBlock) {
		return nil // only the other view at this path, the page's or the form's, has it
	}
	if err == nil {
		w.handler = block
	}
	return err
}
