package app

import (
	"math"
	"net/mail"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/weir/weir/i18n/cldr"
)

// Input checks one posted field and converts it. A chain of calls starts with [Request.Input], adds
// checks, and ends with the method that gives the value:
//
//	quantity := r.Input("quantity").Required().Min(1).Max(99).Int()
//
// The first check that fails rejects the field with a translated message, as [Request.Reject] does.
// A field that is rejected gives the zero value. So does an empty one, which fails no check but Required.
type Input struct {
	request    *Request
	name, text string

	min, max         float64
	earliest, latest time.Time
	notation         notation
}

// notation says how a field's numbers are written.
type notation uint8

const (
	eitherNotation notation = iota
	nativeNotation
	localNotation
)

// Input starts to check a posted field. Space around its text is dropped, and line breaks become "\n".
// It panics in a request that has posted no form.
func (r *Request) Input(name string) *Input {
	if r.form == nil {
		panic("app: Input is for the handler of a Form; read the query of a GET with Query")
	}
	text := strings.TrimSpace(strings.ReplaceAll(r.Field(name), "\r\n", "\n"))
	in := &Input{request: r, name: name, text: text, min: math.Inf(-1), max: math.Inf(1)}
	// No browser sends such text, and PostgreSQL cannot store it.
	return in.check(utf8.ValidString(text) && !strings.ContainsRune(text, 0), "weir.form.format")
}

// rejected reports whether the field has an error already.
func (in *Input) rejected() bool {
	_, rejected := in.request.form.Errors[in.name]
	return rejected
}

// usable reports whether there is text that has passed every check so far.
func (in *Input) usable() bool { return in.text != "" && !in.rejected() }

func (in *Input) check(ok bool, key string, args ...any) *Input {
	if !ok && in.usable() {
		in.request.Reject(in.name, key, args...)
	}
	return in
}

// checked returns value if the field is usable, and else the zero value.
func checked[T any](in *Input, value T) (zero T) {
	if in.usable() {
		return value
	}
	return zero
}

// Required rejects a field that is empty, a checkbox or group with no tick, and an upload with no file.
func (in *Input) Required() *Input {
	filled := slices.ContainsFunc(in.request.Fields()[in.name], func(text string) bool { return strings.TrimSpace(text) != "" })
	if !filled && len(in.request.Files(in.name)) == 0 && !in.rejected() {
		in.request.Reject(in.name, "weir.form.required")
	}
	return in
}

// MinLength rejects text of fewer than n characters.
func (in *Input) MinLength(n int) *Input {
	return in.check(utf8.RuneCountInString(in.text) >= n, "weir.form.min_length", "min", n)
}

// MaxLength rejects text of more than n characters.
func (in *Input) MaxLength(n int) *Input {
	return in.check(utf8.RuneCountInString(in.text) <= n, "weir.form.max_length", "max", n)
}

// Match rejects text in which pattern finds no match. Anchor it with ^ and $ to check the whole text.
func (in *Input) Match(pattern *regexp.Regexp) *Input {
	return in.check(pattern.MatchString(in.text), "weir.form.format")
}

// Min makes Int, Decimal and Float reject a smaller number.
func (in *Input) Min(least float64) *Input { in.min = least; return in }

// Max makes Int, Decimal and Float reject a larger number.
func (in *Input) Max(most float64) *Input { in.max = most; return in }

// Earliest makes Date reject a day before the one that t has in its own location.
func (in *Input) Earliest(t time.Time) *Input { in.earliest = dayOf(t); return in }

// Latest makes Date reject a day after the one that t has in its own location.
func (in *Input) Latest(t time.Time) *Input { in.latest = dayOf(t); return in }

func dayOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// Native says that the field is an <input type="number">, for which a browser sends "1.234" in every locale.
func (in *Input) Native() *Input { in.notation = nativeNotation; return in }

// Localized says that the field is a text box, so that a German visitor's "1.234" is 1234.
func (in *Input) Localized() *Input { in.notation = localNotation; return in }

// Text returns the field's text.
func (in *Input) Text() string { return checked(in, in.text) }

// maxEmailSize is the longest address that SMTP carries.
const maxEmailSize = 254

// Email returns an address such as ada@example.com, with no name beside it.
func (in *Input) Email() string {
	address, err := mail.ParseAddress(in.text)
	_, domain, _ := strings.Cut(in.text, "@")
	ok := err == nil && address.Address == in.text && strings.Contains(domain, ".") && len(in.text) <= maxEmailSize
	return in.check(ok, "weir.form.email").Text()
}

// URL returns an absolute http or https address.
func (in *Input) URL() string {
	u, err := url.Parse(in.text)
	return in.check(err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != "", "weir.form.url").Text()
}

// Bool reports whether a checkbox is ticked. The values "0", "false", "off" and "no" count as no tick.
// Of several values the last counts, so a hidden field may come before the box.
func (in *Input) Bool() bool {
	values := in.request.Fields()[in.name]
	return len(values) > 0 && !in.rejected() &&
		!slices.Contains([]string{"", "0", "false", "off", "no"}, strings.ToLower(values[len(values)-1]))
}

// OneOf returns the choice of a select or of radio buttons, and rejects a value that is not offered.
func (in *Input) OneOf(offered ...string) string {
	return in.check(slices.Contains(offered, in.text), "weir.form.choice").Text()
}

// AnyOf returns the choices of a checkbox group or a multiple select, each once and in the order offered.
// It rejects a value that is not offered.
func (in *Input) AnyOf(offered ...string) []string {
	posted := in.request.Fields()[in.name]
	if !in.rejected() && slices.ContainsFunc(posted, func(value string) bool { return value != "" && !slices.Contains(offered, value) }) {
		in.request.Reject(in.name, "weir.form.choice")
	}
	if in.rejected() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(offered), func(value string) bool { return !slices.Contains(posted, value) })
}

// Int returns a whole number.
func (in *Input) Int() int {
	return int(in.scaled(0, strconv.IntSize))
}

// Decimal returns a number of at most so many decimal places, exactly, as a count of its last place:
// with two places, "12,5" is 1250. Use it for money. Min and Max apply to the number as it was typed.
func (in *Input) Decimal(places int) int64 { return in.scaled(max(places, 0), 64) }

func (in *Input) scaled(places, bits int) int64 {
	whole, fraction, _ := strings.Cut(in.number(places).String(), ".")
	if fraction = strings.TrimRight(fraction, "0"); len(fraction) > places {
		in.check(places > 0, "weir.form.integer").check(false, "weir.form.places", "places", places)
		return 0
	}
	n, err := strconv.ParseInt(whole+fraction+strings.Repeat("0", places-len(fraction)), 10, bits)
	return checked(in.check(err == nil, "weir.form.too_large"), n)
}

// Float returns a number. Where the locale reads "1.234" as 1234 and a browser means 1.234 by it,
// the visitor is asked which, unless Native or Localized has settled that.
func (in *Input) Float() float64 {
	f := in.number(math.MaxInt).Float64()
	return checked(in.check(!math.IsInf(f, 0), "weir.form.too_large"), f)
}

// number reads the text in both notations. A native reading with more decimal places than the field
// takes is no rival to the locale's: no browser would have sent it.
func (in *Input) number(places int) cldr.Number {
	locale := cldr.For(in.request.Locale())
	n, isNative := cldr.ParseNumber(in.text)
	local, isLocal := locale.ReadNumber(in.text)
	_, fraction, _ := strings.Cut(in.text, ".")
	switch {
	case !isLocal:
		in.check(isNative, "weir.form.number", "example", exampleNumber(places))
	case !isNative, in.notation == localNotation, in.notation == eitherNotation && len(fraction) > places:
		n = local
	case in.notation == eitherNotation && !n.Equal(local):
		in.check(false, "weir.form.ambiguous", "whole", local.String(), "fraction", string(locale.AppendNumber(nil, n)))
	}
	in.check(n.Float64() >= in.min, "weir.form.min", "min", in.min).check(n.Float64() <= in.max, "weir.form.max", "max", in.max)
	return n
}

func exampleNumber(places int) float64 {
	if places == 0 {
		return 12
	}
	return 12.5
}

// exampleDay cannot be read with its day and month swapped.
var exampleDay = time.Date(2030, time.December, 31, 0, 0, 0, 0, time.UTC)

// Date returns a day as midnight in UTC. It reads the locale's ways of writing one, with a year of
// four digits, and "2027-03-08", which <input type="date"> sends.
func (in *Input) Date() time.Time {
	day, ok := cldr.For(in.request.Locale()).ReadDate(in.text)
	in.check(ok, "weir.form.date", "example", exampleDay)
	in.check(in.earliest.IsZero() || !day.Before(in.earliest), "weir.form.earliest", "date", in.earliest)
	in.check(in.latest.IsZero() || !day.After(in.latest), "weir.form.latest", "date", in.latest)
	return checked(in, day)
}
