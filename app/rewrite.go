package app

import (
	"bytes"
	"cmp"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/web/route"
)

// followRewrite gives the visit a new destination if middleware has changed the path, and reports
// whether it has. The visitor stays at the address that they asked for, and in their language.
func (s *Site) followRewrite(c *fiber.Ctx, v *visit) bool {
	target := c.Context().URI().PathOriginal()
	if bytes.Equal(target, v.passage.shown) {
		if c.Path() == string(v.passage.decoded) {
			return false
		}
		target = route.AppendEncoded(nil, c.Path()) // an adaptor has since restored the request line
	}
	path := cmp.Or(string(target), "/")
	d := v.release.locate(v.at, v.at.Base+path, v.preview)
	if named, _ := v.release.CutLocale(path, false); named == nil && d.file == nil {
		if d.path == v.path && v.page != nil {
			return false // it is only spelt another way
		}
		d = v.release.locate(v.at, v.at.Base+"/"+s.localeOf(c, v).Tag+path, v.preview)
	}
	d.unprefixed, d.misspelt = false, false
	v.destination = d
	return true
}
