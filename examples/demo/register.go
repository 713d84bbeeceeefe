package demo

import (
	"context"

	"github.com/weir/weir/app"
)

// Register gives the demo's catalogue its loader, so that the page is rendered anew for each request.
func Register(site *app.Site) {
	site.Page("/catalogue", "pages/catalogue", func(context.Context, *app.Request) (any, error) {
		return Catalogue(), nil
	})
}
