package view

import (
	"html/template"
	"reflect"
	"slices"

	"github.com/weir/weir/render/view/internal/value"
)

// appendField gives what was typed, or the view's default if the field was not submitted.
func appendField(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	if name := textOf(args[0]); e.Form != nil && e.Form.Values.Has(name) {
		return append(dst, e.Form.Values.Get(name)...), nil
	}
	return append(dst, option(args, 1)...), nil
}

func appendFieldError(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	if e.Form == nil {
		return dst, nil
	}
	return append(dst, e.Form.Errors[textOf(args[0])]...), nil
}

// choiceFunction gives an attribute if the form came with a value among those of a field. A browser sends
// nothing for a box that is not ticked, so the default counts only until a form has been submitted.
func choiceFunction(attribute template.HTMLAttr) *function {
	var on, off any = attribute, template.HTMLAttr("")
	choose := func(e *env, args []reflect.Value) (any, error) {
		submitted, choice := e.Form != nil && e.Form.Values != nil, textOf(args[1])
		if submitted && slices.Contains(e.Form.Values[textOf(args[0])], choice) || !submitted && len(args) > 2 && chooses(args[2], choice) {
			return on, nil
		}
		return off, nil
	}
	return &function{usage: string(attribute) + " NAME VALUE [DEFAULT]", min: 2, max: 3, needs: needsRequest, value: choose}
}

// chooses reports whether a default is true, is the choice, or is a list that holds it.
func chooses(preset reflect.Value, choice string) bool {
	switch v := value.Indirect(preset); {
	case value.Absent(v):
		return false
	case v.Kind() == reflect.Bool:
		return v.Bool()
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			if textOf(v.Index(i)) == choice {
				return true
			}
		}
		return false
	}
	return textOf(preset) == choice
}
