package value

import (
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

// A Member is the Name of one .Name in a view: a field, a map key or a method,
// depending on the value. It is safe for concurrent use.
type Member struct {
	name   string
	key    reflect.Value
	latest atomic.Pointer[plan]
	plans  sync.Map // by reflect.Type
}

// A plan is what a name means in one type.
type plan struct {
	typ       reflect.Type
	direct    int   // the index of a field that is not embedded and that no method hides, or -1
	path      []int // of any exported field
	keyed     bool  // the type is a map that takes the name as a key
	onValue   *Func
	onPointer *Func

	scalar   reflect.Kind // of a direct field of a basic type
	isTime   bool         // the direct field is a time.Time
	readable bool         // it is either
	offset   uintptr
}

var noPlan = &plan{direct: -1}

// NewMember returns the member with that name.
func NewMember(name string) *Member {
	m := &Member{name: name, key: reflect.ValueOf(name)}
	m.latest.Store(noPlan)
	return m
}

// Get evaluates the member of v, without arguments.
func (m *Member) Get(v reflect.Value) (reflect.Value, error) {
	switch held := inside(v); held.Kind() {
	case reflect.Struct:
		if p := m.latest.Load(); p.direct >= 0 && sameType(p.typ, held.Type()) {
			return held.Field(p.direct), nil
		}
	case reflect.Map:
		if sameType(held.Type(), objectType) {
			return objectEntry(held, m.name), nil
		}
	}
	return m.GetBoxed(v)
}

// inside follows one pointer or interface, if v is one.
func inside(v reflect.Value) reflect.Value {
	if v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		return v.Elem()
	}
	return v
}

// GetBoxed is Get without its shortcuts, which take map entries out of their interfaces.
func (m *Member) GetBoxed(v reflect.Value) (reflect.Value, error) {
	result, method, err := m.Find(v)
	if method == nil {
		return result, err
	}
	return method.callMethod(result)
}

// Entry is the value of an entry that a map[string]any has. Unlike a missing one, nil has a type.
func Entry(held any) reflect.Value {
	if held == nil {
		return reflect.Zero(reflect.TypeFor[any]())
	}
	return reflect.ValueOf(held)
}

func objectEntry(object reflect.Value, key string) reflect.Value {
	if held, ok := entries(object)[key]; ok {
		return Entry(held)
	}
	return reflect.Value{}
}

// Find returns the member of v if it is a field or map entry, or else a method and its receiver.
func (m *Member) Find(v reflect.Value) (reflect.Value, *Func, error) {
	if !v.IsValid() {
		return v, nil, nil
	}
	held := Indirect(v)
	if held.Kind() != reflect.Interface {
		switch p := m.plan(held.Type()); {
		case p.onPointer != nil && held.CanAddr():
			return held.Addr(), p.onPointer, nil
		case p.onValue != nil:
			return held, p.onValue, nil
		case p.path != nil:
			field, err := held.FieldByIndexErr(p.path)
			return field, nil, err
		case p.keyed:
			return held.MapIndex(m.key), nil, nil
		}
	}
	if Absent(held) {
		return reflect.Value{}, nil, fmt.Errorf("nil pointer evaluating %s.%s", v.Type(), m.name)
	}
	return reflect.Value{}, nil, fmt.Errorf("can't evaluate field %s in type %s", m.name, v.Type())
}

func (m *Member) plan(t reflect.Type) *plan {
	if p := m.latest.Load(); sameType(p.typ, t) {
		return p
	}
	p, ok := m.plans.Load(t)
	if !ok {
		p, _ = m.plans.LoadOrStore(t, newPlan(t, m.name))
	}
	m.latest.Store(p.(*plan))
	return p.(*plan)
}

func newPlan(t reflect.Type, name string) *plan {
	p := &plan{typ: t, direct: -1, onValue: methodOf(t, name)}
	if t.Kind() != reflect.Pointer {
		p.onPointer = methodOf(reflect.PointerTo(t), name)
	}
	switch t.Kind() {
	case reflect.Map:
		p.keyed = stringType.AssignableTo(t.Key())
	case reflect.Struct:
		if field, ok := t.FieldByName(name); ok && field.IsExported() {
			p.path = field.Index
		}
		if len(p.path) == 1 && p.onPointer == nil {
			p.direct = p.path[0]
			field := t.Field(p.direct)
			if p.offset, p.isTime = field.Offset, field.Type == reflect.TypeFor[time.Time](); field.Type == basicTypes[field.Type.Kind()] {
				p.scalar = field.Type.Kind()
			}
			p.readable = p.isTime || p.scalar != reflect.Invalid
		}
	}
	return p
}

func methodOf(t reflect.Type, name string) *Func {
	method, ok := t.MethodByName(name)
	if !ok {
		return nil
	}
	f := NewFunc(name, method.Func.Interface())
	f.receivers, f.getter = 1, getter(method)
	return f
}
