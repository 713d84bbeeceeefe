package shop

import (
	"context"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"database/sql"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/weir/weir/app"
)

func userName(_ context.Context, r *app.Request) (any, error) { return r.Session().Get("name"), nil }

func hashPassword(password, salt string, rounds int) (string, error) {
	key, err := pbkdf2.Key(sha256.New, password, []byte(salt), rounds, sha256.Size)
	return hex.EncodeToString(key), err
}

func (s *shop) signUp(ctx context.Context, r *app.Request) (any, error) {
	name := r.Input("name").Required().MaxLength(60).Text()
	email := strings.ToLower(r.Input("email").Required().Email())
	r.Input("password").Required().MinLength(10)
	if r.Rejected() {
		return nil, nil
	}
	salt := rand.Text()
	hash, err := hashPassword(r.Field("password"), salt, s.PasswordRounds)
	if err != nil {
		return nil, err
	}
	_, err = s.db.ExecContext(ctx, `INSERT INTO customers VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`, email, name, salt, s.PasswordRounds, hash)
	if err != nil {
		return nil, err
	}
	// If the address was there already, the same password signs in: a second click does no harm.
	return s.enter(ctx, r, email, "email", "account.taken")
}

func (s *shop) signIn(ctx context.Context, r *app.Request) (any, error) {
	email := strings.ToLower(r.Input("email").Required().Email())
	r.Input("password").Required()
	if r.Rejected() {
		return nil, nil
	}
	return s.enter(ctx, r, email, "password", "account.wrong")
}

// enter starts the customer's session if the password is right, and else rejects a field with a message.
func (s *shop) enter(ctx context.Context, r *app.Request, email, field, refusal string) (any, error) {
	var name, salt, stored string
	rounds := s.PasswordRounds
	err := s.db.QueryRowContext(ctx, `SELECT name, salt, rounds, hash FROM customers WHERE email = $1`, email).Scan(&name, &salt, &rounds, &stored)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return nil, err
	}
	hash, err := hashPassword(r.Field("password"), salt, rounds)
	if err != nil {
		return nil, err
	}
	if subtle.ConstantTimeCompare([]byte(hash), []byte(stored)) == 0 {
		r.Reject(field, refusal)
		return nil, nil
	}
	r.Session().Set("email", email)
	r.Session().Set("name", name)
	r.Flash("success", "account.welcome", "name", name)
	if len(cartOf(r).Quantities) > 0 {
		return nil, app.Redirect(r.URL("/checkout"))
	}
	return nil, app.Redirect(r.URL("/"))
}

func signOut(_ context.Context, r *app.Request) (any, error) {
	r.Session().End()
	r.Flash("success", "account.signed_out")
	return nil, app.Redirect(r.URL("/"))
}

// customer returns the signed-in visitor's address, or the redirect that a loader should return.
func customer(r *app.Request) (string, error) {
	if email := r.Session().Get("email"); email != "" {
		return email, nil
	}
	return "", app.Redirect(r.URL("/sign-in"))
}
