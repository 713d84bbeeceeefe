package admin

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/gofiber/fiber/v2"
	"github.com/valyala/fasthttp"

	"github.com/weir/weir/i18n/format"
)

const (
	maxBody   = 1 << 20
	maxImport = format.MaxFileSize
)

// allowImports raises the limits before a body is read, and only for someone who may import.
func (s *server) allowImports(h *fasthttp.RequestHeader) fasthttp.RequestConfig {
	if path, _, _ := bytes.Cut(h.RequestURI(), []byte("?")); string(path) == importPath && h.ContentLength() != 0 {
		user, err := s.guard.identify(context.Background(), credentialOf(h))
		if err != nil {
			time.Sleep(guessDelay) // a 413 tells that the token is wrong, and never reaches the guard
		} else if translators.includes(user) {
			return fasthttp.RequestConfig{MaxRequestBodySize: maxImport, ReadTimeout: requestTimeout}
		}
	}
	return fasthttp.RequestConfig{MaxRequestBodySize: maxBody}
}

// readJSON decodes the body into v. It refuses unknown fields, since a misspelt one would widen a
// purge or a token. An empty body counts as {}.
func readJSON(c *fiber.Ctx, v any) error {
	body := bytes.TrimPrefix(c.Request().Body(), []byte("\ufeff"))
	if !utf8.Valid(body) {
		return refuse(http.StatusBadRequest, "The body is not UTF-8.")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil && !errors.Is(err, io.EOF) {
		return refuse(http.StatusBadRequest, "The body is not the JSON object that this route takes: %v.", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return refuse(http.StatusBadRequest, "The body goes on after its JSON object.")
	}
	return nil
}

// params reads a request's path and query parameters, and keeps the first fault in err.
type params struct {
	c   *fiber.Ctx
	err error
}

func (p *params) text(name string) string { return cmp.Or(p.c.Params(name), p.c.Query(name)) }

func (p *params) reject(name, want string) {
	if p.err == nil {
		p.err = refuse(http.StatusBadRequest, "The parameter %s must be %s.", name, want)
	}
}

func (p *params) required(name string) string {
	if p.text(name) == "" {
		p.reject(name, "given")
	}
	return p.text(name)
}

func (p *params) number(name string) int64 {
	n, err := strconv.ParseInt(cmp.Or(p.text(name), "0"), 10, 64)
	if err != nil || n < 0 {
		p.reject(name, "a whole number, zero or more")
	}
	return n
}

// limit is the size of a page of results.
func (p *params) limit() int { return int(min(cmp.Or(p.number("limit"), 100), 1000)) }

// flag is true for a bare name too, so that ?dry_run never saves.
func (p *params) flag(name string) bool {
	if !p.c.Context().QueryArgs().Has(name) {
		return false
	}
	on, err := strconv.ParseBool(cmp.Or(p.text(name), "true"))
	if err != nil {
		p.reject(name, "true or false")
	}
	return on
}

// list makes JSON show nothing as [] rather than null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
