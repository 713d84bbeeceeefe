package shop

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
)

// Cents is an amount of money.
type Cents int64

// Euros is the amount as the view function currency takes it.
func (c Cents) Euros() float64 { return float64(c) / 100 }

// Product is a product in one language. It is the dot of the view "product".
type Product struct {
	ID           int
	Kind, Colour string
	Price        Cents
	Stock        int
	Locale       string
	Name, Slug   string
}

const fromProducts = ` FROM products JOIN product_names ON product = id WHERE `

func (s *shop) products(ctx context.Context, where string, args ...any) ([]Product, error) {
	return query(ctx, s.db, func(p *Product) []any {
		return []any{&p.ID, &p.Kind, &p.Colour, &p.Price, &p.Stock, &p.Locale, &p.Name, &p.Slug}
	}, `SELECT id, kind, colour, cents, stock, locale, name, slug`+fromProducts+where, args...)
}

// menu lists the kinds of product. It is the same for everyone, so the pages that show it stay cacheable.
func (s *shop) menu(ctx context.Context, _ *app.Request) (any, error) {
	return query(ctx, s.db, func(kind *string) []any { return []any{kind} }, `SELECT kind FROM products GROUP BY kind ORDER BY min(id)`)
}

func (s *shop) home(ctx context.Context, r *app.Request) (any, error) {
	return s.products(ctx, `locale = $1 ORDER BY id LIMIT 8`, r.Locale())
}

func (s *shop) product(ctx context.Context, r *app.Request) (any, error) {
	return s.findProduct(ctx, r)
}

// findProduct also says where the product is in other languages, for hreflang and the switcher.
func (s *shop) findProduct(ctx context.Context, r *app.Request) (*Product, error) {
	versions, err := s.products(ctx, `id = (SELECT product FROM product_names WHERE locale = $1 AND slug = $2)`, r.Locale(), r.Param("slug"))
	if err != nil {
		return nil, err
	}
	own := slices.IndexFunc(versions, func(p Product) bool { return p.Locale == r.Locale() })
	if own < 0 {
		return nil, app.ErrNotFound
	}
	slugs := map[string][]string{}
	for _, p := range versions {
		slugs[p.Locale] = []string{p.Slug}
	}
	r.Alternates(slugs)
	return &versions[own], nil
}

func (s *shop) sitemap(ctx context.Context) ([]app.SitemapEntry, error) {
	versions, err := s.products(ctx, `true ORDER BY id`)
	var entries []app.SitemapEntry
	for i, p := range versions {
		if i == 0 || p.ID != versions[i-1].ID {
			entries = append(entries, app.SitemapEntry{Alternates: map[string][]string{}})
		}
		entries[len(entries)-1].Alternates[p.Locale] = []string{p.Slug}
	}
	return entries, err
}

const (
	pageSize = 24
	maxWords = 8
)

// results is one page of a search. Previous and Next are 0 where there is no such page.
type results struct {
	Query, Kind                 string
	Products                    []Product
	Total                       int
	Page, Pages, Previous, Next int
}

// Link is the path of another page of the same search. Each page has one address: nothing empty is in it.
func (found results) Link(page int) string {
	query := url.Values{"q": {found.Query}, "kind": {found.Kind}}
	maps.DeleteFunc(query, func(_ string, values []string) bool { return values[0] == "" })
	if page > 1 {
		query.Set("page", strconv.Itoa(page))
	}
	if len(query) == 0 {
		return "/products"
	}
	return "/products?" + query.Encode()
}

var likeEscaper = strings.NewReplacer(`%`, `!%`, `_`, `!_`, `!`, `!!`, "\x00", "")

func (s *shop) search(ctx context.Context, r *app.Request) (any, error) {
	found := results{Query: strings.ToValidUTF8(r.Query("q"), ""), Kind: r.Query("kind"), Page: 1}
	if page := r.Query("page"); page != "" {
		found.Page, _ = strconv.Atoi(page)
	}
	if found.Kind != "" && !slices.ContainsFunc(kinds, func(kind term) bool { return kind[0] == found.Kind }) {
		return nil, app.ErrNotFound
	}
	where, args := `locale = $1 AND $2 IN ('', kind)`, []any{r.Locale(), found.Kind}
	words := strings.Fields(found.Query)
	for _, word := range words[:min(len(words), maxWords)] {
		args = append(args, "%"+likeEscaper.Replace(slugOf(word))+"%")
		where += fmt.Sprintf(` AND slug LIKE $%d ESCAPE '!'`, len(args))
	}
	err := s.db.QueryRowContext(ctx, `SELECT count(*)`+fromProducts+where, args...).Scan(&found.Total)
	if err != nil {
		return nil, err
	}
	if found.Pages = max(1, (found.Total+pageSize-1)/pageSize); found.Page < 1 || found.Page > found.Pages {
		return nil, app.ErrNotFound
	}
	found.Previous, found.Next = found.Page-1, (found.Page+1)%(found.Pages+1)
	found.Products, err = s.products(ctx, fmt.Sprintf(`%s ORDER BY id LIMIT %d OFFSET %d`, where, pageSize, found.Previous*pageSize), args...)
	return found, err
}

// restock runs each night on one of the servers.
func (s *shop) restock(ctx context.Context, job jobs.Job[int]) error {
	_, err := s.db.ExecContext(ctx, `UPDATE products SET stock = $1 WHERE stock < $1`, job.Args)
	return err
}
