package view

import (
	"reflect"
	"slices"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/value"
)

func makeDict(e *env, args []reflect.Value) (any, error) {
	if len(args)%2 != 0 {
		return nil, errPairs
	}
	dict := make(map[string]any, len(args)/2)
	for pair := range slices.Chunk(args, 2) {
		dict[textOf(pair[0])] = value.Any(pair[1])
	}
	if e.Strict {
		if e.dicts == nil {
			e.dicts = map[uintptr]any{}
		}
		e.dicts[reflect.ValueOf(dict).Pointer()] = dict
	}
	return dict, nil
}

// holdDot is hold for the dot of an inlined template. A dict that the template
// only takes entries from is never made, and its constants fold as any others do.
func (c *compiler) holdDot(dot expr, tree *parse.Tree) expr {
	if dot.call == nil || dot.call.fn != functions["dict"] || len(dot.call.args)%2 != 0 || !onlyTakesEntries(tree.Root, true) {
		return c.hold(dot)
	}
	pairs := slices.Collect(slices.Chunk(dot.call.args, 2))
	if slices.ContainsFunc(pairs, func(pair []expr) bool { return !pair[0].constant }) {
		return c.hold(dot)
	}
	entries := map[string]expr{}
	for _, pair := range pairs {
		entry, eval := constant(value.Entry(value.Any(pair[1].value))), pair[1].loose()
		if !pair[1].constant {
			entry = c.store(c.slot(), expr{eval: func(f *frame) reflect.Value { return value.Entry(value.Any(eval(f))) }})
		}
		held := entry.eval
		entry.boxed = func(f *frame) reflect.Value { return reflect.ValueOf([]any{held(f).Interface()}).Index(0) }
		entries[textOf(pair[0].value)] = entry
	}
	return expr{entries: entries}
}

func (e expr) entry(name string) expr {
	if entry, ok := e.entries[name]; ok {
		return entry
	}
	return constant(reflect.Value{})
}

// onlyTakesEntries reports whether nothing at or below root uses a template's
// argument whole, changes $, or calls one of its entries. dot says that dot is still the argument.
func onlyTakesEntries(root parse.Node, dot bool) bool {
	only := true
	isEntry := func(node parse.Node) bool {
		field, isField := node.(*parse.FieldNode)
		variable, isVariable := node.(*parse.VariableNode)
		return isField && dot && len(field.Ident) == 1 || isVariable && variable.Ident[0] == "$" && len(variable.Ident) == 2
	}
	isRoot := func(v *parse.VariableNode) bool { return v.Ident[0] == "$" && len(v.Ident) == 1 }
	walk(root, func(node parse.Node) bool {
		switch n := node.(type) {
		case *parse.DotNode:
			only = only && !dot
		case *parse.VariableNode:
			only = only && !isRoot(n)
		case *parse.PipeNode:
			only = only && !slices.ContainsFunc(n.Decl, isRoot)
			for i, command := range n.Cmds {
				only = only && (!isEntry(command.Args[0]) || len(arguments(n, i)) == 0)
			}
		case *parse.WithNode, *parse.RangeNode:
			b := branchOf(n)
			only = only && onlyTakesEntries(b.Pipe, dot) && onlyTakesEntries(b.List, false) && (b.ElseList == nil || onlyTakesEntries(b.ElseList, dot))
			return false
		}
		return only
	})
	return only
}
