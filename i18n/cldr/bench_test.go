package cldr_test

import (
	"testing"
	"time"

	"github.com/weir/weir/i18n/cldr"
)

type operation struct {
	name string
	run  func([]byte) []byte
}

func operations() []operation {
	pl, when, items := cldr.For("pl"), time.Date(2027, 3, 8, 9, 7, 0, 0, time.UTC), []string{"a", "b", "c"}
	compact := numberFormat("::compact-long")
	return []operation{
		{"plural", func(b []byte) []byte { return append(b, byte(pl.Cardinal(cldr.Int(22)))) }},
		{"large plural", func(b []byte) []byte { return append(b, byte(pl.Cardinal(cldr.Int(12345)))) }},
		{"small integer", func(b []byte) []byte { return pl.AppendNumber(b, cldr.Int(42)) }},
		{"integer", func(b []byte) []byte { return pl.AppendNumber(b, cldr.Int(1234567)) }},
		{"float", func(b []byte) []byte { return pl.AppendNumber(b, cldr.Float(1234.5678)) }},
		{"price", func(b []byte) []byte { return pl.AppendCurrency(b, cldr.Float(1299.99), "EUR") }},
		{"compact", func(b []byte) []byte { return pl.AppendFormatted(b, cldr.Int(1234567), compact) }},
		{"date", func(b []byte) []byte { return pl.AppendDate(b, when, cldr.Long) }},
		{"time with zone", func(b []byte) []byte { return pl.AppendTime(b, when, cldr.Full) }},
		{"list", func(b []byte) []byte { return pl.AppendList(b, items, cldr.And) }},
		{"relative", func(b []byte) []byte { return pl.AppendRelative(b, cldr.Int(-5), cldr.Day, cldr.RelativeOptions{}) }},
	}
}

func TestNothingAllocates(t *testing.T) {
	buf := make([]byte, 0, 256)
	for _, op := range operations() {
		if n := testing.AllocsPerRun(100, func() { op.run(buf) }); n > 0 {
			t.Errorf("%s allocates %v times", op.name, n)
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	buf := make([]byte, 0, 256)
	for _, op := range operations() {
		b.Run(op.name, func(b *testing.B) {
			for b.Loop() {
				op.run(buf)
			}
		})
	}
}
