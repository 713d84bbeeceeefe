package view

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"text/template"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/escape"
	"github.com/weir/weir/render/view/internal/value"
)

// printers are the predefined functions of text/template that it exports.
var printers = map[string]*value.Func{
	"print":    value.NewFunc("print", fmt.Sprint),
	"printf":   value.NewFunc("printf", fmt.Sprintf),
	"println":  value.NewFunc("println", fmt.Sprintln),
	"html":     value.NewFunc("html", template.HTMLEscaper),
	"js":       value.NewFunc("js", template.JSEscaper),
	"urlquery": value.NewFunc("urlquery", template.URLQueryEscaper),
}

func (c *compiler) function(n *parse.IdentifierNode, args []expr) expr {
	name := n.Ident
	if fn := c.view.funcs.callees[name]; fn != nil {
		return c.userCall(n, fn, args)
	}
	if name == "shared" {
		i := slices.Index(c.view.info.Shared, textOf(args[0].value))
		return expr{opened: true, eval: func(f *frame) reflect.Value { return reflect.ValueOf(f.env.shared(i)) }}
	}
	if fn := functions[name]; fn != nil {
		return c.viewCall(&call{n, fn, args})
	}
	var e expr
	switch {
	case escape.IsEscaper(name):
		e = escaperCall(escape.For(name), args[0])
	case name == "print" || name == "printf" && len(args) > 0 && args[0].constant && value.IsString(args[0].value):
		e = c.printCall(n, args)
	case printers[name] != nil:
		e = funcCall(n, printers[name], args)
	case (name == "and" || name == "or") && len(args) > 0:
		e = shortCircuit(name == "or", args)
	case name == "not" && len(args) == 1:
		test := args[0].truth()
		e = expr{eval: func(f *frame) reflect.Value { return reflect.ValueOf(!test(f)) }}
	default:
		e = c.builtinCall(n, args)
	}
	if allConstant(args) {
		return c.fold(e)
	}
	return e
}

// userCall folds a pure function's result only if that has no methods and nothing can change it.
func (c *compiler) userCall(n *parse.IdentifierNode, fn *value.Func, args []expr) expr {
	e := funcCall(n, fn, args)
	if !c.view.funcs.pure[n.Ident] || !allConstant(args) {
		return e
	}
	folded := c.fold(e)
	if v := folded.value; (v.Kind() == reflect.String || v.Kind() == reflect.Bool || v.CanInt() || v.CanFloat()) && value.Plain(v) {
		return folded
	}
	return e
}

// evaluators are the arguments of a call, ready to evaluate.
type evaluators []func(*frame) reflect.Value

// push evaluates the arguments and returns them. They are valid until the frame evaluates anything else.
func (args evaluators) push(f *frame) []reflect.Value {
	base := len(f.stack)
	for _, arg := range args {
		v := arg(f)
		f.stack = append(f.stack, v)
	}
	values := f.stack[base:]
	f.stack = f.stack[:base]
	return values
}

func (c *compiler) builtinCall(n *parse.IdentifierNode, args []expr) expr {
	builtin := value.NewBuiltin(n.Ident, len(args))
	var operands evaluators
	for _, arg := range args {
		if n.Ident == "slice" { // it alone refuses an index that is in an interface
			arg = arg.exact()
		}
		if arg.write != nil && (n.Ident == "eq" || n.Ident == "ne") { // they keep nothing of their operands
			arg.eval = c.borrow(arg)
		}
		operands = append(operands, arg.eval)
	}
	return expr{eval: func(f *frame) reflect.Value {
		values := operands.push(f)
		f.at = n
		return must(builtin(values))
	}}
}

// shortCircuit gives the first operand whose truth is stop, or else the last.
func shortCircuit(stop bool, operands []expr) expr {
	return expr{eval: func(f *frame) (v reflect.Value) {
		for i := range operands {
			if v = operands[i].eval(f); value.Truth(v) == stop {
				break
			}
		}
		return v
	}}
}

// escaperCall is an escaper that html/template has put before the view's own html or urlquery.
func escaperCall(chain *escape.Chain, arg expr) expr {
	return textual(func(f *frame) {
		v := arg.eval(f)
		f.page.Bytes = must(chain.AppendValue(f.page.Bytes, v))
	})
}

// printCall compiles print, or printf with a constant format.
func (c *compiler) printCall(n *parse.IdentifierNode, args []expr) expr {
	formatted, format := n.Ident == "printf", ""
	if formatted {
		format, args = args[0].value.String(), args[1:]
	}
	operands := c.borrowAll(args)
	return textual(func(f *frame) {
		values := operands.push(f)
		if formatted {
			f.page.Bytes = value.Appendf(f.page.Bytes, format, values)
		} else {
			f.page.Bytes = value.Append(f.page.Bytes, values)
		}
	})
}

// textual is an expression whose value is the plain string that write appends to the page.
func textual(write func(*frame)) expr {
	return expr{write: write, eval: func(f *frame) reflect.Value {
		from := len(f.page.Bytes)
		write(f)
		s := string(f.page.Bytes[from:])
		f.page.Bytes = f.page.Bytes[:from]
		return reflect.ValueOf(s)
	}}
}

// converted returns e as an argument of type t.
func converted(at parse.Node, e expr, t reflect.Type) func(*frame) reflect.Value {
	if e.literal != nil {
		v, err := value.ConvertLiteral(e.literal, t)
		if err != nil {
			return failure(at, err).eval
		}
		return constant(v).eval
	}
	if t == reflect.TypeFor[reflect.Value]() {
		e = e.exact()
	}
	return func(f *frame) reflect.Value {
		v, err := value.Convert(e.eval(f), t)
		f.check(at, err)
		return v
	}
}

// prepare returns the arguments for fn.
func prepare(at parse.Node, fn *value.Func, args []expr) evaluators {
	if err := fn.Accepts(len(args)); err != nil {
		return evaluators{failure(at, err).eval}
	}
	var operands evaluators
	for i, arg := range args {
		operands = append(operands, converted(at, arg, fn.Param(i)))
	}
	return operands
}

func funcCall(at parse.Node, fn *value.Func, args []expr) expr {
	operands := prepare(at, fn, args)
	return expr{eval: func(f *frame) reflect.Value {
		values := operands.push(f)
		f.at = at
		return must(fn.Call(values))
	}}
}

func methodCall(at parse.Node, receiver expr, member *value.Member, name string, args []expr) expr {
	var prepared sync.Map // of evaluators, by method
	return expr{eval: func(f *frame) reflect.Value {
		v := receiver.eval(f)
		if !v.IsValid() {
			return v
		}
		v, method, err := member.Find(v)
		if err == nil && method == nil {
			err = fmt.Errorf("%s is not a method but has arguments", name)
		}
		f.check(at, err)
		operands, ok := prepared.Load(method)
		if !ok {
			operands, _ = prepared.LoadOrStore(method, prepare(at, method, args))
		}
		base := len(f.stack)
		f.stack = append(f.stack, v)
		n := len(operands.(evaluators).push(f))
		f.stack, f.at = f.stack[:base], at
		return must(method.Call(f.stack[base : base+1+n]))
	}}
}

// A call is a call of a view function.
type call struct {
	at   parse.Node
	fn   *function
	args []expr
}

func (c *compiler) viewCall(call *call) expr {
	fn := call.fn
	var e expr
	if fn.text != nil && !fn.markup {
		e = textual(c.writer(call))
	} else {
		var operands evaluators
		for _, arg := range call.args {
			operands = append(operands, arg.loose())
		}
		e = expr{eval: func(f *frame) reflect.Value {
			values := operands.push(f)
			f.at = call.at
			return reflect.ValueOf(must(fn.call(&f.env, values)))
		}}
	}
	e.call = call
	if allConstant(call.args) && c.canFold(fn.needs) {
		return c.fold(e)
	}
	return e
}

// writer appends the text of a call to the page.
func (c *compiler) writer(call *call) func(*frame) {
	operands := c.borrowAll(call.args)
	return call.direct(func(f *frame) {
		values := operands.push(f)
		f.at = call.at
		f.page.Bytes = must(call.fn.text(&f.env, f.page.Bytes, values))
	})
}

// borrow evaluates e for code that does not keep the value, so that computed text need not be allocated.
func (c *compiler) borrow(e expr) func(*frame) reflect.Value {
	if e.write == nil {
		return e.loose()
	}
	i := c.temporary(1)
	return func(f *frame) reflect.Value {
		from := len(f.page.Bytes)
		e.write(f)
		f.strings[i] = f.take(from)
		return reflect.ValueOf(&f.strings[i]).Elem()
	}
}

func (c *compiler) borrowAll(args []expr) evaluators {
	var operands evaluators
	for _, arg := range args {
		operands = append(operands, c.borrow(arg))
	}
	return operands
}
