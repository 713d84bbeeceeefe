package view

import (
	"errors"
	"reflect"

	"github.com/weir/weir/render/view/internal/value"
)

// A PageLister is a [Site] that has Markdown pages. With any other, the view function pages gives none.
type PageLister interface {
	// ListPages returns a slice of the pages in a folder that exist in a locale: at most limit, unless that is negative.
	ListPages(locale, folder string, limit int) any
}

func listPages(e *env, args []reflect.Value) (any, error) {
	limit := -1
	if len(args) > 1 {
		given := value.Concrete(args[1])
		if !given.CanInt() || given.Int() < 0 {
			return nil, errors.New("the limit must be a whole number")
		}
		limit = int(given.Int())
	}
	if site, ok := e.site.(PageLister); ok {
		return site.ListPages(e.Table.Locale(), textOf(args[0]), limit), nil
	}
	return []struct{}(nil), nil
}
