package value

import (
	"math"
	"reflect"
)

// A Scalar is a string, int, float64 or bool, in a form that fits registers. The zero Scalar is none of them.
type Scalar struct {
	Kind reflect.Kind // String, Int, Float64 or Bool
	Bits uint64
	Text string
}

// Int returns the value of an Int.
func (s Scalar) Int() int64 { return int64(s.Bits) }

// Float returns the value of a Float64.
func (s Scalar) Float() float64 { return math.Float64frombits(s.Bits) }

// Truth is [Truth] for a Scalar.
func (s Scalar) Truth() bool {
	if s.Kind == reflect.Float64 {
		return s.Float() != 0
	}
	return s.Bits != 0 || s.Text != ""
}

func boolScalar(b bool) Scalar {
	if b {
		return Scalar{Kind: reflect.Bool, Bits: 1}
	}
	return Scalar{Kind: reflect.Bool}
}

func (m *Member) scalarEntry(v reflect.Value) Scalar {
	if !sameType(v.Type(), objectType) {
		return Scalar{}
	}
	switch entry := entries(v)[m.name].(type) {
	case string:
		return Scalar{Kind: reflect.String, Text: entry}
	case float64:
		return Scalar{Kind: reflect.Float64, Bits: math.Float64bits(entry)}
	case int:
		return Scalar{Kind: reflect.Int, Bits: uint64(entry)}
	case bool:
		return boolScalar(entry)
	}
	return Scalar{}
}
