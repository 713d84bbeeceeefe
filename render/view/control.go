package view

import (
	"reflect"
	"slices"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/value"
)

// maxInlined is the size, in nodes, past which a program grows by no more inlining or unrolling.
const maxInlined = 50000

// conditional compiles an if or a with.
func (c *compiler) conditional(n *parse.BranchNode) {
	condition := c.bindAll(n.Pipe, c.pipeline(n.Pipe.Cmds))
	dot := c.dot
	if n.NodeType == parse.NodeWith {
		condition = c.hold(condition)
		dot = condition
	}
	then := func() { c.scoped(func() { c.dot = dot; c.list(n.List) }) }
	otherwise := func() { c.list(n.ElseList) }
	switch {
	case !condition.constant:
		test := condition.truth()
		c.branch(2, func(i int) { [...]func(){then, otherwise}[i]() }, func(f *frame) int {
			if test(f) {
				return 0
			}
			return 1
		})
	case value.Truth(condition.value):
		then()
	default:
		otherwise()
	}
}

// iteration compiles a loop's body for an index and an element.
func (c *compiler) iteration(n *parse.RangeNode, index, element expr) {
	c.scoped(func() {
		values := []expr{index, element}[2-len(n.Pipe.Decl):]
		for i, v := range n.Pipe.Decl {
			if n.Pipe.IsAssign {
				c.assign(v, values[i])
			} else {
				c.declare(v.Ident[0], values[i])
			}
		}
		c.dot = element
		c.list(n.List)
	})
}

func (c *compiler) loop(n *parse.RangeNode) {
	source := c.bindAll(n.Pipe, c.pipeline(n.Pipe.Cmds))
	if c.unrolls(n, source) {
		for i := range source.value.Len() {
			c.iteration(n, constant(value.Int(i)), constant(source.value.Index(i)))
		}
		return
	}
	l := &loop{at: n.Pipe, source: source.loose(), indexed: len(n.Pipe.Decl) == 2}
	index, element := c.slot(), c.slot()
	l.index, l.element = index.slot-1, element.slot-1
	c.flush()
	c.loops++
	c.program.dictionary.Repeated(func() { l.body = c.block(func() { c.iteration(n, index, element) }) })
	c.loops--
	l.otherwise = c.optional(func() { c.list(n.ElseList) })
	c.emit(l.run)
}

// unrolls reports whether a loop is over a list known now, such as fixed languages, and runs straight through.
func (c *compiler) unrolls(n *parse.RangeNode, source expr) bool {
	return source.constant && source.value.Kind() == reflect.Slice && source.value.Len() > 0 && c.nodes < maxInlined &&
		len(find[*parse.BreakNode](n.List))+len(find[*parse.ContinueNode](n.List)) == 0
}

type loop struct {
	at              parse.Node
	source          func(*frame) reflect.Value
	indexed         bool
	index, element  int // variables
	body, otherwise block
}

func (l *loop) run(f *frame) {
	ran := false
	switch v := value.Indirect(l.source(f)); v.Kind() {
	case reflect.Slice, reflect.Array:
		n := v.Len()
		ran = n > 0
		for i := range n {
			if l.indexed {
				f.variables[l.index] = value.Int(i)
			}
			if !l.once(f, v.Index(i)) {
				break
			}
		}
	case reflect.Interface:
		ran = v.Type().NumMethod() > 0 && l.runOther(f, v) // an empty one that is nil counts as missing
	default:
		ran = l.runOther(f, v)
	}
	if !ran {
		l.otherwise.run(f)
		if f.jump == breakLoop {
			f.jump = noJump // as in text/template, a break in the else ends this loop, not the one around it
		}
	}
}

func (l *loop) runOther(f *frame, v reflect.Value) (ran bool) {
	f.at = l.at
	err := value.Range(v, l.indexed, func(index, element reflect.Value) bool {
		ran, f.variables[l.index] = true, index
		return l.once(f, element)
	})
	if err != nil {
		panic(err) // f.at is still this loop, or else the place in its body that failed
	}
	return ran
}

// once runs the body and reports whether to go on.
func (l *loop) once(f *frame, element reflect.Value) bool {
	f.variables[l.element] = element
	l.body.run(f)
	jump := f.jump
	f.jump = noJump
	return jump != breakLoop
}

// template compiles a call of a template: in place, so that its text merges with the caller's, unless it is recursive.
func (c *compiler) template(n *parse.TemplateNode) {
	dot := constant(reflect.Value{})
	if n.Pipe != nil {
		dot = c.bindAll(n.Pipe, c.pipeline(n.Pipe.Cmds))
	}
	if c.nodes < maxInlined && !slices.Contains(c.inlined, n.Name) {
		c.scoped(func() { c.body(n.Name, c.holdDot(dot, c.view.trees[n.Name])) })
		return
	}
	var r *routine
	c.flush()
	c.program.dictionary.Optional(func() { r = c.subroutine(n.Name) })
	above := c.variables
	c.emit(func(f *frame) {
		v := dot.eval(f)
		f.at = n
		f.call(r, above, v)
	})
}

func (c *compiler) body(name string, dot expr) {
	c.inlined = append(c.inlined, name)
	c.enter(c.view.trees[name], dot)
	c.list(c.view.trees[name].Root)
	c.inlined = c.inlined[:len(c.inlined)-1]
}

// subroutine compiles a template on its own, once.
func (c *compiler) subroutine(name string) *routine {
	r := c.routines[name]
	if r != nil {
		return r
	}
	r = new(routine)
	c.routines[name] = r
	caller := c.routine
	c.scoped(func() {
		c.routine, c.variables = r, 0
		r.body = c.block(func() { c.body(name, c.slot()) })
	})
	c.routine = caller
	return r
}
