package value

import (
	"fmt"
	"reflect"
	"strings"
	"text/template/parse"
)

// Convert makes v an argument of type t: through one interface, and one pointer either way.
func Convert(v reflect.Value, t reflect.Type) (reflect.Value, error) {
	switch {
	case !v.IsValid():
		return nilOf(t)
	case sameType(v.Type(), t):
		return v, nil
	case t == valueType:
		return reflect.ValueOf(v), nil
	case v.Type().AssignableTo(t):
		return v, nil
	case v.Kind() == reflect.Interface && !v.IsNil():
		return Convert(v.Elem(), t)
	case v.Kind() == reflect.Pointer && v.Type().Elem().AssignableTo(t):
		if v.IsNil() {
			return v, fmt.Errorf("dereference of nil pointer of type %s", t)
		}
		return v.Elem(), nil
	case v.CanAddr() && v.Addr().Type().AssignableTo(t):
		return v.Addr(), nil
	}
	return v, fmt.Errorf("wrong type for value; expected %s; got %s", t, v.Type())
}

func nilOf(t reflect.Type) (reflect.Value, error) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice, reflect.Func, reflect.Chan:
	default:
		if t != valueType {
			return reflect.Value{}, fmt.Errorf("invalid value; expected %s", t)
		}
	}
	return reflect.Zero(t), nil
}

// Literal is the value of a constant where no parameter gives it a type.
func Literal(node parse.Node) (reflect.Value, error) {
	switch n := node.(type) {
	case *parse.BoolNode:
		return reflect.ValueOf(n.True), nil
	case *parse.StringNode:
		return reflect.ValueOf(n.Text), nil
	case *parse.NumberNode:
		return number(n)
	}
	return reflect.Value{}, nil
}

func number(n *parse.NumberNode) (reflect.Value, error) {
	text := strings.ToLower(n.Text)
	whole := text[0] == '\'' || strings.HasPrefix(text, "0x") && !strings.Contains(text, "p")
	switch {
	case n.IsComplex:
		return reflect.ValueOf(n.Complex128), nil
	case n.IsFloat && !whole && strings.ContainsAny(text, ".ep"):
		return reflect.ValueOf(n.Float64), nil
	case n.IsInt && int64(int(n.Int64)) == n.Int64:
		return reflect.ValueOf(int(n.Int64)), nil
	case n.IsInt || n.IsUint:
		return reflect.Value{}, fmt.Errorf("%s overflows int", n.Text)
	}
	return reflect.Value{}, nil
}

// ConvertLiteral makes a constant an argument of type t.
func ConvertLiteral(node parse.Node, t reflect.Type) (reflect.Value, error) {
	if node.Type() == parse.NodeNil || t == valueType || t.Kind() == reflect.Interface && t.NumMethod() == 0 {
		v, err := Literal(node)
		if err != nil {
			return v, err
		}
		return Convert(v, t)
	}
	v := reflect.New(t).Elem()
	n, numeric := node.(*parse.NumberNode)
	switch {
	case t.Kind() == reflect.Bool && node.Type() == parse.NodeBool:
		v.SetBool(node.(*parse.BoolNode).True)
	case t.Kind() == reflect.String && node.Type() == parse.NodeString:
		v.SetString(node.(*parse.StringNode).Text)
	case numeric && n.IsInt && v.CanInt():
		v.SetInt(n.Int64)
	case numeric && n.IsUint && v.CanUint():
		v.SetUint(n.Uint64)
	case numeric && n.IsFloat && v.CanFloat():
		v.SetFloat(n.Float64)
	case numeric && n.IsComplex && v.CanComplex():
		v.SetComplex(n.Complex128)
	default:
		return v, fmt.Errorf("expected %s; found %s", t, node)
	}
	return v, nil
}
