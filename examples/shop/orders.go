package shop

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/weir/weir/app"
	"github.com/weir/weir/app/jobs"
)

// An order is stored as it was placed, whatever later happens to the products.
type order struct {
	ID, Name          string
	Lines             lines
	Address, Delivery string
	Day               time.Time
	Extras            []string
	Tip               Cents
}

// Total is what the customer pays.
func (o order) Total() Cents { return o.Lines.Total() + o.Tip }

// Number is the short form of the order's ID that people see.
func (o order) Number() string { return o.ID[:8] }

func (s *shop) checkout(ctx context.Context, r *app.Request) (any, error) {
	return s.linesToOrder(ctx, r)
}

func (s *shop) linesToOrder(ctx context.Context, r *app.Request) (lines, error) {
	if _, err := customer(r); err != nil {
		return nil, err
	}
	all, err := s.lines(ctx, r)
	if err == nil && len(all) == 0 {
		err = app.Redirect(r.URL("/cart"))
	}
	return all, err
}

var errRejected = errors.New("the form is rejected")

func (s *shop) placeOrder(ctx context.Context, r *app.Request) (any, error) {
	all, err := s.linesToOrder(ctx, r)
	if err != nil {
		return nil, err
	}
	o := order{
		ID: cartOf(r).ID, Name: r.Session().Get("name"), Lines: all,
		Address:  r.Input("address").Required().MaxLength(300).Text(),
		Delivery: r.Input("delivery").Required().OneOf("post", "courier", "pickup"),
		Day:      r.Input("day").Required().Earliest(time.Now().AddDate(0, 0, 1)).Date(),
		Extras:   r.Input("extras").AnyOf("wrap", "card"),
		Tip:      Cents(r.Input("tip").Min(0).Max(100).Decimal(2)),
	}
	if r.Rejected() {
		return all, nil
	}
	if err := s.transaction(ctx, func(tx *sql.Tx) error { return s.storeOrder(ctx, tx, r, o) }); errors.Is(err, errRejected) {
		return all, nil
	} else if err != nil {
		return nil, err
	}
	r.Session().Delete("cart")
	return nil, app.Redirect(r.URL("/orders/" + o.ID))
}

// storeOrder takes the stock and stores the order with the job for its mail: all of it, or none.
func (s *shop) storeOrder(ctx context.Context, tx *sql.Tx, r *app.Request, o order) error {
	details, err := json.Marshal(o)
	if err != nil {
		return err
	}
	email := r.Session().Get("email")
	err = tx.QueryRowContext(ctx, `INSERT INTO orders VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING id`, o.ID, email, string(details)).Scan(new(string))
	if errors.Is(err, sql.ErrNoRows) {
		return nil // a second click
	} else if err != nil {
		return err
	}
	for _, l := range o.Lines {
		var left int
		if err := tx.QueryRowContext(ctx, `UPDATE products SET stock = stock - $1 WHERE id = $2 RETURNING stock`, l.Quantity, l.ID).Scan(&left); err != nil {
			return err
		}
		if left < 0 {
			r.Reject("stock", "cart.short", "name", l.Name, "stock", left+l.Quantity)
			return errRejected
		}
	}
	return s.confirmation.EnqueueTx(ctx, tx, confirmation{To: email, Locale: r.Locale(), Order: o})
}

func (s *shop) order(ctx context.Context, r *app.Request) (any, error) {
	email, err := customer(r)
	if err != nil {
		return nil, err
	}
	var owner, details string
	err = s.db.QueryRowContext(ctx, `SELECT customer, details FROM orders WHERE id = $1`, r.Param("id")).Scan(&owner, &details)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, app.ErrNotFound
	case err != nil:
		return nil, err
	case owner != email:
		return nil, app.Status(http.StatusForbidden)
	}
	var o order
	err = json.Unmarshal([]byte(details), &o)
	return o, err
}

// Mail is what [Config.Send] delivers.
type Mail struct{ To, Subject, Text string }

type confirmation struct {
	To, Locale string
	Order      order
}

func (s *shop) sendConfirmation(ctx context.Context, job jobs.Job[confirmation]) error {
	var subject, text strings.Builder
	c := job.Args
	if err := errors.Join(
		s.site.Render(ctx, &subject, c.Locale, "mail/order.txt#subject", c.Order),
		s.site.Render(ctx, &text, c.Locale, "mail/order.txt", c.Order),
	); err != nil {
		return err
	}
	return s.Send(ctx, Mail{To: c.To, Subject: subject.String(), Text: text.String()})
}
