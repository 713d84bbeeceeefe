package view

import (
	"fmt"
	"reflect"
	"slices"
	"text/template/parse"
)

// names are what dot and the variables stand for at one place in a template.
type names struct {
	dot      expr
	declared []variable
	assigned map[string]bool // names that an = in this template changes
}

type variable struct {
	name string
	expr
}

// enter starts a template whose dot is held.
func (c *compiler) enter(tree *parse.Tree, dot expr) {
	c.names = names{dot: dot, assigned: map[string]bool{}}
	for _, pipe := range find[*parse.PipeNode](tree.Root) {
		for _, v := range pipe.Decl {
			if pipe.IsAssign {
				c.assigned[v.Ident[0]] = true
			}
		}
	}
	c.declare("$", dot)
}

// scoped runs build, and then forgets the variables and the dot that it set.
func (c *compiler) scoped(build func()) {
	outer, variables := c.names, c.variables
	c.declared = slices.Clip(c.declared)
	build()
	c.names, c.variables = outer, variables
}

// slot returns a new place in a frame's variables, which lasts to the end of the scope.
func (c *compiler) slot() expr {
	i := c.variables
	c.variables++
	c.routine.variables = max(c.routine.variables, c.variables)
	return expr{slot: i + 1, eval: func(f *frame) reflect.Value { return f.variables[i] }}
}

// store emits code that evaluates e into a slot.
func (c *compiler) store(slot, e expr) expr {
	c.before(func(f *frame) { f.variables[slot.slot-1] = e.eval(f) })
	return slot
}

// hold evaluates e here, once, and returns an expression that keeps giving that value.
func (c *compiler) hold(e expr) expr {
	if e.constant || e.entries != nil || e.slot > 0 && !e.changes {
		return e
	}
	slot := c.slot()
	slot.opened = true // only the values of pipelines are held
	return c.store(slot, e)
}

func (c *compiler) declare(name string, e expr) {
	if c.assigned[name] {
		e = c.store(c.slot(), e)
		e.changes = true
	} else {
		e = c.hold(e)
	}
	c.declared = append(c.declared, variable{name, e})
}

func (c *compiler) variable(node *parse.VariableNode) expr {
	for _, v := range slices.Backward(c.declared) {
		if v.name == node.Ident[0] {
			return v.expr
		}
	}
	return failure(node, fmt.Errorf("undefined variable: %s", node.Ident[0]))
}

func (c *compiler) assign(node *parse.VariableNode, e expr) {
	if target := c.variable(node); target.changes {
		c.store(target, e)
	} else {
		c.emit(func(f *frame) { target.eval(f) }) // it is undefined
	}
}

// bindAll gives a pipeline's value to its variables, and returns an expression for the same value.
func (c *compiler) bindAll(pipe *parse.PipeNode, e expr) expr {
	if len(pipe.Decl) > 0 {
		e = c.hold(e)
	}
	for _, v := range pipe.Decl {
		if pipe.IsAssign {
			c.assign(v, e)
		} else {
			c.declare(v.Ident[0], e)
		}
	}
	return e
}
