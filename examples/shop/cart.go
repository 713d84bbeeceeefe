package shop

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"

	"github.com/weir/weir/app"
)

// maxLines keeps a cart well within the session's cookie.
const maxLines = 30

// A cart lives in the session, so the header shows its size without a query.
type cart struct {
	ID         string      // becomes the order's, so that a second click cannot order twice
	Quantities map[int]int // by product
}

func cartOf(r *app.Request) cart {
	var c cart
	if json.Unmarshal([]byte(r.Session().Get("cart")), &c) != nil {
		return cart{Quantities: map[int]int{}}
	}
	return c
}

func (c cart) save(r *app.Request) {
	c.ID = rand.Text()
	text, _ := json.Marshal(c)
	r.Session().Set("cart", string(text))
}

func cartSize(_ context.Context, r *app.Request) (any, error) {
	size := 0
	for _, quantity := range cartOf(r).Quantities {
		size += quantity
	}
	return size, nil
}

type line struct {
	Product
	Quantity int
}

// Sum is the price of the line.
func (l line) Sum() Cents { return l.Price * Cents(l.Quantity) }

type lines []line

// Total is the price of all the lines.
func (all lines) Total() (total Cents) {
	for _, l := range all {
		total += l.Sum()
	}
	return total
}

// lines names a product in English if it is not sold in the page's language.
func (s *shop) lines(ctx context.Context, r *app.Request) (all lines, _ error) {
	quantities := cartOf(r).Quantities
	for _, id := range slices.Sorted(maps.Keys(quantities)) {
		found, err := s.products(ctx, `id = $1 AND locale IN ($2, 'en') ORDER BY locale = $2 DESC`, id, r.Locale())
		if err != nil {
			return nil, err
		}
		if len(found) > 0 {
			all = append(all, line{found[0], quantities[id]})
		}
	}
	return all, nil
}

func (s *shop) cart(ctx context.Context, r *app.Request) (any, error) { return s.lines(ctx, r) }

func (s *shop) addToCart(ctx context.Context, r *app.Request) (any, error) {
	product, err := s.findProduct(ctx, r)
	if err != nil {
		return nil, err
	}
	c := cartOf(r)
	c.Quantities[product.ID] += r.Input("quantity").Required().Min(1).Max(fullStock).Int()
	if c.Quantities[product.ID] > product.Stock {
		r.Reject("quantity", "cart.short", "name", product.Name, "stock", product.Stock)
	} else if len(c.Quantities) > maxLines {
		r.Reject("quantity", "cart.full")
	}
	if r.Rejected() {
		return product, nil
	}
	c.save(r)
	r.Flash("success", "cart.added", "name", product.Name)
	return nil, app.Redirect(r.URL("/cart"))
}

func (s *shop) changeCart(_ context.Context, r *app.Request) (any, error) {
	c, id := cartOf(r), r.Input("product").Required().Int()
	if r.Method() == http.MethodDelete {
		delete(c.Quantities, id)
	} else if c.Quantities[id] > 0 {
		c.Quantities[id] = r.Input("quantity").Required().Min(1).Max(fullStock).Int()
	}
	if r.Rejected() {
		return nil, nil
	}
	c.save(r)
	return nil, app.Redirect(r.URL("/cart"))
}
