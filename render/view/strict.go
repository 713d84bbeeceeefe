package view

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/value"
)

// Missing lists the fields that the view read and that a map of its data, such as a JSON object, lacks.
// It leaves out those that the view tests for, and is empty unless the render had [Scope.Strict].
func (o *Output) Missing() []Problem { return slices.Clone(o.frame.env.missing) }

// watch returns receiver, noting whenever it is a map without the field.
func watch(at parse.Node, receiver expr, field string) expr {
	return expr{eval: func(f *frame) reflect.Value {
		v := receiver.eval(f)
		m := value.Indirect(v)
		if m.Kind() != reflect.Map || m.Type().Key() != reflect.TypeFor[string]() || f.env.dicts[m.Pointer()] != nil {
			return v
		}
		if _, isMethod := v.Type().MethodByName(field); !isMethod && !m.MapIndex(reflect.ValueOf(field)).IsValid() {
			f.env.noteMissing(at, field, m)
		}
		return v
	}}
}

func (r *report) noteMissing(at parse.Node, field string, m reflect.Value) {
	file, line := position(at)
	text := fmt.Sprintf("the data has no field %q", field)
	if slices.ContainsFunc(r.missing, func(p Problem) bool { return p.File == file && p.Line == line && strings.HasPrefix(p.Text, text) }) {
		return
	}
	const mostListed = 12
	if m.Len() > 0 && m.Len() <= mostListed {
		var names []string
		for name := range m.Seq() {
			names = append(names, name.String())
		}
		slices.Sort(names)
		text += ", only " + strings.Join(names, ", ")
	}
	r.missing = append(r.missing, Problem{File: file, Line: line, Text: fmt.Sprintf("%s; if it is optional, test for it with {{with .%s}}", text, field)})
}

// testedNames returns the fields and variables whose presence a view tests, at once or after
// handing them on to a variable, a dict or a template.
func testedNames(trees map[string]*parse.Tree) map[string]bool {
	t := tester{tested: map[string]bool{}, testsDot: map[string]bool{}}
	for known := -1; known < len(t.tested)+len(t.testsDot); {
		known = len(t.tested) + len(t.testsDot)
		for _, t.template = range slices.Sorted(maps.Keys(trees)) {
			walk(trees[t.template].Root, t.visit)
		}
	}
	return t.tested
}

type tester struct {
	tested   map[string]bool
	testsDot map[string]bool // by template
	template string
}

func (t *tester) visit(node parse.Node) bool {
	if b := branchOf(node); b != nil && (b.NodeType != parse.NodeRange || b.ElseList != nil) {
		t.mark(b.Pipe)
	}
	switch n := node.(type) {
	case *parse.TemplateNode:
		if n.Pipe != nil && t.testsDot[n.Name] && callee(n.Pipe.Cmds[0]) == "" {
			t.mark(n.Pipe)
		}
	case *parse.PipeNode:
		if len(n.Decl) == 1 && t.tested[n.Decl[0].Ident[0]] {
			t.mark(n)
		}
	case *parse.CommandNode:
		name, args := callee(n), n.Args[1:]
		for i, arg := range args {
			switch {
			case name == "not", (name == "or" || name == "and") && i < len(args)-1, (name == "checked" || name == "selected") && i == 2:
				t.mark(arg)
			case name == "dict" && i%2 == 1:
				if entry, _ := constantText(args[i-1]); t.tested[entry] {
					t.mark(arg)
				}
			}
		}
	}
	return true
}

func (t *tester) mark(root parse.Node) {
	walk(root, func(node parse.Node) bool {
		var names []string
		switch n := node.(type) {
		case *parse.DotNode:
			t.testsDot[t.template] = true
		case *parse.FieldNode:
			names = n.Ident
		case *parse.VariableNode:
			names = n.Ident
		case *parse.ChainNode:
			names = n.Field
		}
		for _, name := range names {
			t.tested[name] = true
		}
		return true
	})
}
