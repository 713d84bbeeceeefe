package view

import (
	"fmt"
	"reflect"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/value"
)

// An expr is a compiled expression. eval gives its value; the other fields offer shortcuts.
type expr struct {
	eval func(*frame) reflect.Value

	constant bool
	value    reflect.Value // if constant
	literal  parse.Node    // set for a constant as written, which takes the type of its parameter

	slot    int  // one more than the variable that holds the value, or 0
	opened  bool // the value is in no empty interface
	changes bool // that variable is assigned to

	raw     func(*frame) reflect.Value // eval, but the value may still be in an interface
	boxed   func(*frame) reflect.Value // eval, but an entry of a map[string]any is sure to be in its interface
	write   func(*frame)               // appends the value, a plain string, to the page
	field   field                      // set for a member of a variable or of dot
	entries map[string]expr            // set, instead of eval, for a dict that is never made
	call    *call                      // set for a call of a view function
}

// A field is a member of a variable, which may be a scalar that can be read directly.
type field struct {
	member   *value.Member
	variable int
}

func (x field) scalar(f *frame) value.Scalar { return x.member.Scalar(&f.variables[x.variable]) }

func constant(v reflect.Value) expr {
	return expr{constant: true, value: v, eval: func(*frame) reflect.Value { return v }}
}

// failure is an expression that fails if it is ever evaluated.
func failure(at parse.Node, err error) expr {
	return expr{eval: func(f *frame) reflect.Value {
		f.check(at, err)
		return reflect.Value{}
	}}
}

// loose is eval for users that look inside interfaces themselves.
func (e expr) loose() func(*frame) reflect.Value {
	if e.raw != nil {
		return e.raw
	}
	return e.eval
}

// exact is e for the few users that can tell a value from an interface that holds it.
func (e expr) exact() expr {
	if e.boxed != nil {
		return expr{eval: e.boxed}
	}
	return e
}

func (e expr) truth() func(*frame) bool {
	eval, field := e.loose(), e.field
	return func(f *frame) bool {
		if field.member != nil {
			if s := field.scalar(f); s.Kind != reflect.Invalid {
				return s.Truth()
			}
		}
		return value.Truth(eval(f))
	}
}

// piped returns e as it leaves a command.
func (e expr) piped() expr {
	switch {
	case e.constant:
		return constant(value.Piped(e.value))
	case e.call != nil || e.write != nil || e.raw != nil || e.opened:
		return e
	}
	raw := e.eval
	return expr{raw: raw, field: e.field, eval: func(f *frame) reflect.Value { return value.Piped(raw(f)) }}
}

// fold evaluates e now, given that its operands are constant and that it is pure.
// It stays as it is if it fails, to fail when a render reaches it, or if it may have read the clock.
func (c *compiler) fold(e expr) (folded expr) {
	misses := c.misses
	c.folder.env.timed = false
	defer func() {
		if recover() != nil || c.folder.env.timed {
			folded, c.misses = e, misses
		}
	}()
	c.folder.reserve(0, c.temporaries)
	return constant(e.eval(&c.folder))
}

func allConstant(exprs []expr) bool {
	for _, e := range exprs {
		if !e.constant {
			return false
		}
	}
	return true
}

// pipeline compiles commands, each of which gets the value of the one before as its last argument.
func (c *compiler) pipeline(commands []*parse.CommandNode) expr {
	e := c.command(commands[0], nil).piped()
	for _, command := range commands[1:] {
		e = c.pipe(e, command).piped()
	}
	return e
}

func (c *compiler) pipe(input expr, command *parse.CommandNode) expr {
	name := callee(command)
	if input.constant || name != "" && name != "and" && name != "or" && allLiteral(command.Args[1:]) {
		return c.command(command, &input)
	}
	// The input is evaluated first, and always.
	slot := c.slot()
	next := c.command(command, &slot)
	return expr{eval: func(f *frame) reflect.Value {
		f.variables[slot.slot-1] = input.eval(f)
		return next.eval(f)
	}}
}

func allLiteral(nodes []parse.Node) bool {
	for _, node := range nodes {
		if _, ok := constantText(node); !ok {
			return false
		}
	}
	return true
}

func (c *compiler) command(command *parse.CommandNode, input *expr) expr {
	var args []expr
	for _, node := range command.Args[1:] {
		args = append(args, c.operand(node))
	}
	if input != nil {
		args = append(args, *input)
	}
	head := command.Args[0]
	if head.Type() == parse.NodeNil {
		return failure(head, fmt.Errorf("nil is not a command"))
	}
	return c.apply(head, args)
}

func (c *compiler) operand(node parse.Node) expr { return c.apply(node, nil) }

// apply compiles an operand with the arguments that follow it.
func (c *compiler) apply(node parse.Node, args []expr) expr {
	switch n := node.(type) {
	case *parse.IdentifierNode:
		return c.function(n, args)
	case *parse.FieldNode:
		return c.members(n, c.dot, n.Ident, args)
	case *parse.ChainNode:
		return c.members(n, c.operand(n.Node), n.Field, args)
	case *parse.VariableNode:
		if len(n.Ident) > 1 {
			return c.members(n, c.variable(n), n.Ident[1:], args)
		}
	}
	if len(args) > 0 {
		return failure(node, fmt.Errorf("can't give argument to non-function %s", node))
	}
	switch n := node.(type) {
	case *parse.DotNode:
		return c.dot
	case *parse.VariableNode:
		return c.variable(n)
	case *parse.PipeNode:
		return c.pipeline(n.Cmds)
	}
	v, err := value.Literal(node)
	e := constant(v)
	if err != nil {
		e = failure(node, err)
	}
	e.literal = node
	return e
}

// members compiles .A.B.C of a receiver. The last may be a method that takes args.
func (c *compiler) members(at parse.Node, receiver expr, names []string, args []expr) expr {
	for i, name := range names {
		member := value.NewMember(name)
		if receiver.entries != nil {
			receiver = receiver.entry(name)
			continue
		}
		if i == len(names)-1 && len(args) > 0 {
			return methodCall(at, receiver, member, name, args)
		}
		if c.tested != nil && !c.tested[name] {
			receiver = watch(at, receiver, name)
		}
		e := memberOf(at, receiver, member)
		if receiver.constant { // no constant has a method with effects
			e = c.fold(e)
		}
		receiver = e
	}
	return receiver
}

func memberOf(at parse.Node, receiver expr, member *value.Member) expr {
	through := func(get func(reflect.Value) (reflect.Value, error)) func(*frame) reflect.Value {
		return func(f *frame) reflect.Value {
			v := receiver.eval(f)
			f.at = at
			return must(get(v))
		}
	}
	e := expr{eval: through(member.Get), boxed: through(member.GetBoxed)}
	if slot := receiver.slot - 1; slot >= 0 {
		e.field = field{member, slot}
		e.eval = func(f *frame) reflect.Value {
			f.at = at
			return must(member.Get(f.variables[slot]))
		}
	}
	return e
}

// must fails the render, at the place that the frame has noted, if err is not nil.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
