package cldr_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/weir/weir/i18n/cldr"
)

func number(t *testing.T, v any) cldr.Number {
	t.Helper()
	n, ok := cldr.NumberOf(v)
	if !ok {
		t.Fatalf("%#v is not a number", v)
	}
	return n
}

func TestNumberOf(t *testing.T) {
	type litres float32
	for _, c := range []struct {
		value any
		want  string // plain, Polish, Polish form
	}{
		{int8(-2), "-2|-2|few"},
		{new(uint16(1)), "1|1|one"},
		{litres(2.1), "2.1|2,1|other"},
		{json.Number("22"), "22|22|few"},
		{"1.0", "1.0|1,0|other"},
		{"+002e3", "2000|2000|many"},
		{1.0001, "1.0001|1|one"},
		{-0.0001, "-0.0001|0|many"},
		{int64(math.MinInt64), "-9223372036854775808|-9 223 372 036 854 775 808|many"},
		{uint64(math.MaxUint64), "18446744073709551615|18 446 744 073 709 551 615|many"},
		{new(big.Int).Lsh(big.NewInt(1), 70), "1180591620717411303424|1 180 591 620 717 411 303 424|few"},
		{big.NewFloat(0.5), "0.5|0,5|other"},
		{math.NaN(), "NaN|NaN|other"},
		{math.Inf(-1), "-Infinity|-∞|other"},
	} {
		n, pl := number(t, c.value), cldr.For("pl")
		expect(t, fmt.Sprint(c.value), fmt.Sprintf("%s|%s|%s", n, pl.AppendNumber(nil, n), pl.Cardinal(n)), c.want)
	}
	for _, v := range []any{nil, true, "", ".", "-", "1,5", "1.2.3", "1e", "e5", "1e1001", "NaN", strings.Repeat("9", 1001), (*int)(nil), (*big.Int)(nil), (*big.Float)(nil)} {
		if n, ok := cldr.NumberOf(v); ok {
			t.Errorf("%#v was read as %s", v, n)
		}
	}
}

func TestArithmetic(t *testing.T) {
	expect(t, "offset", number(t, "1.50").Sub(2).String(), "-0.50")
	expect(t, "offset at the limit", cldr.Int(math.MinInt64).Sub(1).String(), "-9223372036854775809")
	expect(t, "cents", cldr.Int(1999).Shift(-2).String(), "19.99")
	if !number(t, "1.00").Equal(cldr.Int(1)) || cldr.Int(-1).Equal(cldr.Int(1)) || number(t, math.NaN()).Equal(number(t, math.NaN())) {
		t.Error("Equal does not compare by value")
	}
	for text, want := range map[string]bool{"-2.0": true, "2.5": false, "-9223372036854775808": true, "9223372036854775808": false, "1e30": false} {
		if i, ok := number(t, text).Int64(); ok != want || ok && !cldr.Int(i).Equal(number(t, text)) {
			t.Errorf("%s gave %d, %v", text, i, ok)
		}
	}
}

func numberFormat(style string) cldr.NumberFormat {
	f, err := cldr.ParseNumberFormat(style)
	if err != nil {
		panic(err)
	}
	return f
}

func TestFloatsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		f := float64(random.Int64N(1<<random.IntN(62))+1) / math.Pow10(random.IntN(8))
		shortest, places := strconv.FormatFloat(f, 'f', -1, 64), random.IntN(5)
		expect(t, "shortest", cldr.Float(f).String(), shortest)
		exact, _ := new(big.Rat).SetString(shortest)
		expect(t, shortest, cldr.For("en").AppendFormatted(nil, cldr.Float(f), numberFormat("::group-off ."+strings.Repeat("0", places))), exact.FloatString(places))
	}
}

func TestNumberFormats(t *testing.T) {
	for _, c := range [][4]string{
		{"en", "integer", "2.5", "3"},
		{"en", "#,##0.00", "1234.5", "1,234.50"},
		{"en", "::percent .0", "0.256", "25.6%"},
		{"en", "::percent scale/100", "0.5", "50%"},
		{"en", "::currency/usd scale/0.01", "1999", "$19.99"},
		{"en", "::currency/USD ()", "-5", "($5.00)"},
		{"en", "::currency/CAD unit-width-iso-code", "5", "CAD 5.00"},
		{"en", "::currency/KWD sign-always", "5", "+KWD 5.000"},
		{"en", "::currency/QQQ", "5", "QQQ 5.00"},
		{"en", "::currency/USD K", "1500000", "$1.5M"},
		{"en", "::@@#", "0.5", "0.50"},
		{"en", "::000 +?", "7", "+007"},
		{"en", "::compact-short", "999999", "1M"},
		{"en", "::compact-short", "999.9", "1K"},
		{"en-IN", "", "123456789", "12,34,56,789"},
		{"de-AT", "currency", "1234.5", "€ 1.234,50"},
		{"de", "::compact-long", "2000000", "2 Millionen"},
		{"de", "::compact-short", "12345", "12.345"},
		{"fr", "::compact-long", "1000", "mille"},
		{"ja", "::compact-short", "123456", "12万"},
		{"ar-EG", "", "1234.5", "١٬٢٣٤٫٥"},
	} {
		f, err := cldr.ParseNumberFormat(c[1])
		if err != nil {
			t.Fatal(err)
		}
		expect(t, fmt.Sprint(c[:3]), cldr.For(c[0]).AppendFormatted(nil, number(t, c[2]), f), c[3])
	}
	for _, style := range []string{"money", "::currency/EURO", "::unit/furlong", "::unit-width-full-name", "::unit/meter percent", "::scale/3", "%"} {
		if _, err := cldr.ParseNumberFormat(style); err == nil {
			t.Errorf("%q was accepted", style)
		}
	}
}

// An option that changes nothing takes the general way, which the short ways for counts and prices must agree with.
func TestShortWaysAgreeWithTheGeneralOne(t *testing.T) {
	random, general := rand.New(rand.NewPCG(3, 4)), numberFormat("::0")
	for _, tag := range []string{"en", "pl", "hi", "ar-EG", "de-CH", "ee", "tok"} {
		for range 1000 {
			l, n := cldr.For(tag), cldr.Uint(random.Uint64()>>random.IntN(64)).Shift(-random.IntN(4))
			code := []string{"EUR", "JPY", "KWD", "CLF", "qqq"}[random.IntN(5)]
			short := l.AppendCurrency(l.AppendNumber(nil, n), n, code)
			if want := l.AppendFormatted(l.AppendFormatted(nil, n, general), n, numberFormat("::0 currency/"+code)); string(short) != string(want) {
				t.Fatalf("%s in %s is %q, want %q", n, tag, short, want)
			}
		}
	}
}
