package escape

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"html/template"
	"math"
	"math/bits"
	"reflect"
	"strconv"

	"github.com/weir/weir/render/view/internal/value"
)

var (
	htmlType     = reflect.TypeFor[template.HTML]()
	urlType      = reflect.TypeFor[template.URL]()
	attrType     = reflect.TypeFor[template.HTMLAttr]()
	jsType       = reflect.TypeFor[template.JS]()
	stringerType = reflect.TypeFor[fmt.Stringer]()
)

// AppendValue appends any value, escaped. It fails only if a method of v panics.
func (c *Chain) AppendValue(dst []byte, v reflect.Value) ([]byte, error) {
	v = value.Concrete(v)
	if value.IsString(v) {
		return c.Append(dst, v.String()), nil
	}
	if out, ok := c.appendCommon(dst, v); ok {
		return out, nil
	}
	escaped, err := c.ask(boxed(v))
	return append(dst, escaped...), err
}

// AppendNumber appends s if it is a number that needs no escaping, and reports whether it did. If not, AppendValue can.
func (c *Chain) AppendNumber(dst []byte, s value.Scalar) ([]byte, bool) {
	switch {
	case c.first == jsValue && c.known && s.Kind == reflect.Int:
		return appendFew(appendInt(appendFew(dst, c.pad), s.Int()), c.pad), true
	case !c.keepsNumbers:
	case s.Kind == reflect.Int:
		return appendInt(dst, s.Int()), true
	case s.Kind == reflect.Float64:
		return appendCents(dst, s.Float())
	}
	return dst, false
}

// appendInt is strconv.AppendInt. It makes all the digits of a usual number at once, in one word.
func appendInt(dst []byte, n int64) []byte {
	if n <= 0 || n >= 1e8 {
		return strconv.AppendInt(dst, n, 10)
	}
	fours := uint64(n)/1e4 | uint64(n)%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f_0000007f // each half divided by 100
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f_000f_000f_000f // each quarter divided by 10
	digits := tens | (twos-10*tens)<<8
	zeros := bits.TrailingZeros64(digits) / 8
	dst = binary.LittleEndian.AppendUint64(dst, (digits|0x3030303030303030)>>(8*zeros&63))
	return dst[:len(dst)-zeros]
}

// appendCents appends f as fmt would, if it is like a count or a price: these need no search for the shortest decimal.
func appendCents(dst []byte, f float64) ([]byte, bool) {
	cents := int64(f*100 + 0.5)
	if !(0 < f && f < 1e6) || float64(cents)/100 != f {
		return dst, false
	}
	dst = appendInt(dst, cents/100)
	switch tenths, hundredths := byte(cents/10%10), byte(cents%10); {
	case hundredths > 0:
		dst = append(dst, '.', '0'+tenths, '0'+hundredths)
	case tenths > 0:
		dst = append(dst, '.', '0'+tenths)
	}
	return dst, true
}

// boxed keeps Execute from opening a value that is itself a reflect.Value.
func boxed(v reflect.Value) any {
	if !v.IsValid() {
		return nil
	}
	return reflect.ValueOf(v.Interface())
}

func (c *Chain) appendCommon(dst []byte, v reflect.Value) ([]byte, bool) {
	script := c.first == jsValue
	if v.Kind() == reflect.Pointer && !v.IsNil() && value.Plain(v) {
		v = v.Elem()
	}
	switch {
	case !v.IsValid():
		return append(dst, c.empty...), !script
	case !value.Plain(v):
		if script || !v.Type().Implements(stringerType) || v.Kind() == reflect.Interface {
			return dst, false
		}
		return c.Rewrite(fmt.Append(dst, v.Interface()), len(dst)), true
	case v.Kind() == reflect.String:
		return c.appendTyped(dst, v)
	case script:
		return c.appendScriptValue(dst, v)
	}
	out, ok := appendScalar(dst, v, 'g')
	if !ok {
		return dst, false
	}
	return c.Rewrite(out, len(dst)), true
}

// appendTyped appends a string whose type may vouch for its content.
func (c *Chain) appendTyped(dst []byte, v reflect.Value) ([]byte, bool) {
	switch t := v.Type(); {
	case t == htmlType && c.single && c.first == HTML, t == jsType && c.single && c.first == jsValue, t == attrType && c.single && c.first == attrName:
		return append(dst, v.String()...), true
	case t == urlType && c.trusted != nil:
		return c.trusted().Append(dst, v.String()), true
	case t.PkgPath() == htmlType.PkgPath():
		return dst, false
	}
	return c.Append(dst, v.String()), true
}

func (c *Chain) appendScriptValue(dst []byte, v reflect.Value) ([]byte, bool) {
	switch v.Kind() {
	case reflect.Struct, reflect.Map, reflect.Slice:
		if !c.single {
			return dst, false
		}
		encoded, err := json.Marshal(v.Interface())
		return append(dst, encoded...), err == nil && encoded[0] != 'n'
	case reflect.Float32, reflect.Float64:
		// Outside this range JSON has an exponent, or no number at all.
		if size := math.Abs(v.Float()); size != 0 && !(1e-5 < size && size < 1e20) {
			return dst, false
		}
	}
	out, ok := appendScalar(append(dst, c.pad...), v, 'f')
	return append(out, c.pad...), ok
}

// appendScalar appends a number or a boolean.
func appendScalar(dst []byte, v reflect.Value, floatFormat byte) ([]byte, bool) {
	switch {
	case v.CanInt():
		return strconv.AppendInt(dst, v.Int(), 10), true
	case v.CanUint():
		return strconv.AppendUint(dst, v.Uint(), 10), true
	case v.CanFloat():
		return strconv.AppendFloat(dst, v.Float(), floatFormat, -1, v.Type().Bits()), true
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(dst, v.Bool()), true
	}
	return dst, false
}
