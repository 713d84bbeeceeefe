package cldr_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/weir/weir/i18n/cldr"
	"github.com/weir/weir/internal/testenv"
)

// intlCase is a call to JavaScript's Intl, with its result.
type intlCase struct {
	Locale, Kind, Want string
	Input              json.RawMessage
	Options            struct {
		MinimumFractionDigits, MaximumFractionDigits  int
		Currency, DateStyle, TimeStyle, Type, Numeric string
	}
}

func decodeInput[T any](t *testing.T, c intlCase) (v T) {
	if err := json.Unmarshal(c.Input, &v); err != nil {
		t.Fatal(err)
	}
	return v
}

func (c intlCase) run(t *testing.T) []byte {
	l, o := cldr.For(c.Locale+"-u-ca-gregory"), c.Options
	number := func() cldr.Number { return cldr.Float(decodeInput[float64](t, c)) }
	style, _ := cldr.ParseStyle(o.DateStyle + o.TimeStyle)
	format := func(stems string) cldr.NumberFormat {
		if o.MaximumFractionDigits > 0 {
			stems += " ." + strings.Repeat("0", o.MinimumFractionDigits) + strings.Repeat("#", o.MaximumFractionDigits-o.MinimumFractionDigits)
		}
		return numberFormat("::" + stems)
	}
	switch c.Kind {
	case "cardinal":
		n := number()
		if o.MinimumFractionDigits > 0 {
			n, _ = cldr.ParseNumber(strconv.FormatFloat(n.Float64(), 'f', o.MinimumFractionDigits, 64))
		}
		return []byte(l.Cardinal(n).String())
	case "ordinal":
		return []byte(l.Ordinal(number()).String())
	case "number":
		return l.AppendFormatted(nil, number(), format(""))
	case "percent":
		return l.AppendFormatted(nil, number(), format("percent"))
	case "currency":
		return l.AppendFormatted(nil, number(), format("currency/"+o.Currency))
	case "date":
		return l.AppendDate(nil, decodeInput[time.Time](t, c), style)
	case "time":
		return l.AppendTime(nil, decodeInput[time.Time](t, c), style)
	case "list":
		kind, _ := cldr.ParseListType(o.Type)
		return l.AppendList(nil, decodeInput[[]string](t, c), kind)
	}
	in := decodeInput[struct {
		Value int64
		Unit  string
	}](t, c)
	unit, _ := cldr.ParseUnit(in.Unit)
	return l.AppendRelative(nil, cldr.Int(in.Value), unit, cldr.RelativeOptions{Numeric: o.Numeric == "always"})
}

func TestCorpus(t *testing.T) {
	lines, err := os.ReadFile(filepath.Join(testenv.Corpus(t, "cldr"), "expected.jsonl"))
	if err != nil || len(lines) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for line := range bytes.Lines(lines) {
		var c intlCase
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		got := string(c.run(t))
		// The reference replaces CLDR's narrow space in dates, and its CLDR 48.0 has AM and PM in Korean.
		if c.Kind == "date" || c.Kind == "time" {
			got = strings.ReplaceAll(got, "\u202f", " ")
		}
		if c.Kind == "time" && c.Locale == "ko" {
			c.Want = strings.NewReplacer("AM", "오전", "PM", "오후").Replace(c.Want)
		}
		if got != c.Want {
			t.Errorf("%s %s %s %+v = %q, want %q", c.Locale, c.Kind, c.Input, c.Options, got, c.Want)
		}
	}
}
