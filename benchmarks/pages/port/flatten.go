// Package port rewrites a workload's view for quicktemplate and templ, so that every stack shows
// the same content. Layouts and partials are inlined and constant links are written out, which
// leaves the peers no more work than carefully tuned templates would have.
package port

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/weir/weir/benchmarks/pages/workload"
)

type kind int

const (
	literal kind = iota // HTML as written
	text                // a Go string, to be escaped
	number              // a Go int
	markup              // a Go string that is safe as it is
	open                // if or for, with its clause
	orElse
	end
)

// step is one piece of a page, in order.
type step struct {
	kind kind
	code string
}

// value is a Go expression, with what it gives for the workload's data.
type value struct {
	code   string
	sample reflect.Value
}

type flattener struct {
	trees map[string]*parse.Tree
	asset func(string) string
	steps []step
	loops int
}

// flatten panics on a construct that no workload uses.
func flatten(w *workload.Workload, asset func(string) string) []step {
	f := &flattener{trees: map[string]*parse.Tree{}, asset: asset}
	views := w.Views()
	for _, name := range append(slices.Sorted(maps.Keys(views)), w.View) { // later definitions win, as in html/template
		tree, defined := parse.New(name), map[string]*parse.Tree{}
		tree.Mode = parse.SkipFuncCheck
		if _, err := tree.Parse(views[name], "", "", defined); err != nil {
			panic(err)
		}
		maps.Copy(f.trees, defined)
	}
	f.list(f.trees[w.View].Root, value{"dot", reflect.ValueOf(w.Data)})
	return f.steps
}

func (f *flattener) add(k kind, code string) { f.steps = append(f.steps, step{k, code}) }

func (f *flattener) list(list *parse.ListNode, dot value) {
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.TextNode:
			f.add(literal, string(n.Text))
		case *parse.ActionNode:
			f.action(n.Pipe.Cmds[0].Args, dot)
		case *parse.TemplateNode:
			f.list(f.trees[n.Name].Root, dot)
		case *parse.WithNode: // the workloads' values are never empty
			f.list(n.List, f.value(n.Pipe, dot))
		case *parse.IfNode:
			f.add(open, "if "+f.value(n.Pipe, dot).code)
			if f.list(n.List, dot); n.ElseList != nil {
				f.add(orElse, "")
				f.list(n.ElseList, dot)
			}
			f.add(end, "if")
		case *parse.RangeNode:
			f.loop(n, f.value(n.Pipe, dot))
		default:
			panic(fmt.Sprintf("cannot port %s", node))
		}
	}
}

func (f *flattener) loop(n *parse.RangeNode, items value) {
	f.loops++
	index := fmt.Sprint("i", f.loops)
	f.add(open, "for "+index+" := range "+items.code)
	f.list(n.List, concrete(items.code+"["+index+"]", items.sample.Index(0)))
	f.add(end, "for")
}

func (f *flattener) action(args []parse.Node, dot value) {
	switch args[0].String() {
	case "url":
		f.add(markup, "p.prefix")
		f.add(literal, args[1].(*parse.StringNode).Text)
		for _, part := range args[2:] {
			f.add(text, f.value(part, dot).code)
		}
	case "asset":
		f.add(literal, f.asset(args[1].(*parse.StringNode).Text))
	case "rich", "alternates":
		f.add(markup, f.call(args, dot).code)
	default:
		if v := f.call(args, dot); v.sample.Kind() == reflect.Int {
			f.add(number, v.code)
		} else {
			f.add(text, v.code)
		}
	}
}

// Language is the part of view.Language that the workloads use.
type Language struct {
	Tag, Name, Switch string
	Current           bool
}

// call turns a view function into the method of the same name on the peers' page p.
func (f *flattener) call(args []parse.Node, dot value) value {
	name, ok := args[0].(*parse.IdentifierNode)
	if !ok {
		return f.value(args[0], dot)
	}
	var codes []string
	for _, arg := range args[1:] {
		codes = append(codes, f.value(arg, dot).code)
	}
	v := value{"p." + name.Ident + "(" + strings.Join(codes, ", ") + ")", reflect.ValueOf("")}
	if name.Ident == "languages" {
		v.sample = reflect.ValueOf([]Language{{}})
	}
	return v
}

func (f *flattener) value(node parse.Node, dot value) value {
	switch n := node.(type) {
	case *parse.PipeNode:
		return f.call(n.Cmds[0].Args, dot)
	case *parse.DotNode:
		return dot
	case *parse.StringNode:
		return value{n.Quoted, reflect.ValueOf("")}
	case *parse.FieldNode:
		name := n.Ident[0]
		if dot.sample.Kind() == reflect.Map {
			return concrete(dot.code+"["+strconv.Quote(name)+"]", dot.sample.MapIndex(reflect.ValueOf(name)))
		}
		return concrete(dot.code+"."+name, reflect.Indirect(dot.sample).FieldByName(name))
	}
	panic(fmt.Sprintf("cannot port %s", node))
}

// concrete adds the type assertion that a value from JSON needs.
func concrete(code string, sample reflect.Value) value {
	if sample.Kind() == reflect.Interface {
		return value{code + ".(" + typeName(sample.Elem().Type()) + ")", sample.Elem()}
	}
	return value{code, sample}
}

func typeName(t reflect.Type) string { return strings.ReplaceAll(t.String(), "interface {}", "any") }
