package view

import (
	"errors"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

var errNoTemplate = errors.New("no such template")

// A unit is a view's file with the templates that it reaches.
type unit struct {
	files []*file // the view's own first
	trees map[string]*parse.Tree
}

// link gathers what root reaches. A name keeps the first definition found, which is the nearest to root.
func link(root *file, files map[string]*file) (*unit, error) {
	u := &unit{trees: map[string]*parse.Tree{}}
	u.add(root)
	visited := map[string]bool{root.name: true}
	for calls := find[*parse.TemplateNode](u.trees[root.name].Root); len(calls) > 0; {
		// A name that is not known yet waits, since another call may bring in its file.
		next := max(0, slices.IndexFunc(calls, func(call *parse.TemplateNode) bool {
			return u.trees[call.Name] != nil || files[call.Name] != nil
		}))
		call := calls[next]
		calls = slices.Delete(calls, next, next+1)
		if u.trees[call.Name] == nil {
			f, err := provider(call.Name, files)
			if err != nil {
				return u, errorAt(call, err)
			}
			u.add(f)
		}
		if !visited[call.Name] {
			visited[call.Name] = true
			calls = append(calls, find[*parse.TemplateNode](u.trees[call.Name].Root)...)
		}
	}
	maps.DeleteFunc(u.trees, func(name string, _ *parse.Tree) bool { return !visited[name] })
	return u, nil
}

func (u *unit) add(f *file) {
	u.files = append(u.files, f)
	for name, tree := range f.trees {
		if u.trees[name] == nil {
			u.trees[name] = tree
		}
	}
}

// provider finds the file with that name, or else the only one that defines
// it. What a file defines for its own layout is not on offer.
func provider(name string, files map[string]*file) (*file, error) {
	if f := files[name]; f != nil {
		return f, nil
	}
	var found []*file
	for _, f := range files {
		if f.trees[name] != nil && !f.hasLayout(files) {
			found = append(found, f)
		}
	}
	slices.SortFunc(found, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("%w %q", errNoTemplate, name)
	case 1:
		return found[0], nil
	}
	return nil, fmt.Errorf("%w %q here, and both %s and %s define it", errNoTemplate, name, found[0].path, found[1].path)
}

// hasLayout reports whether f's body is nothing but a call of a template from another file.
func (f *file) hasLayout(files map[string]*file) bool {
	calls := 0
	for _, node := range f.trees[f.name].Root.Nodes {
		if call, ok := node.(*parse.TemplateNode); ok && (files[call.Name] != nil || f.trees[call.Name] == nil) {
			calls++
		} else if !parse.IsEmptyTree(node) {
			return false
		}
	}
	return calls > 0
}

// derivedMark is in the name that html/template gives its copy of a template for a context other than HTML text.
const derivedMark = "$htmltemplate_"

// escape returns the unit as an html/template that is ready to execute, and its trees as escaped.
func (u *unit) escape(funcs template.FuncMap) (*template.Template, map[string]*parse.Tree, error) {
	// The copies that html/template derives cannot be looked up, but it uses
	// ours if they have the right names, which each round of analysis reveals.
	sources := maps.Clone(u.trees)
	for {
		t, trees, err := u.analyse(sources, funcs)
		if err != nil {
			return nil, nil, err
		}
		for _, tree := range trees {
			for _, call := range find[*parse.TemplateNode](tree.Root) {
				original, _, _ := strings.Cut(call.Name, derivedMark)
				sources[call.Name] = u.trees[original]
			}
		}
		if len(sources) == len(trees) {
			for _, tree := range trees {
				isolateMessages(tree.Root)
				walk(tree.Root, specialize)
				for _, id := range find[*parse.IdentifierNode](tree.Root) {
					id.SetTree(tree) // those added since parsing have none, and so no position
				}
			}
			return t, trees, nil
		}
	}
}

var errStop = errors.New("stop")

type refusingWriter struct{}

func (refusingWriter) Write([]byte) (int, error) { return 0, errStop }

// analyse has html/template escape copies of the trees. It does that only on
// execution, which an empty first write and a refusing writer cut short.
func (u *unit) analyse(sources map[string]*parse.Tree, funcs template.FuncMap) (*template.Template, map[string]*parse.Tree, error) {
	name := u.files[0].name
	set := template.New("").Funcs(funcs)
	trees := make(map[string]*parse.Tree, len(sources))
	for name, source := range sources {
		trees[name] = source.Copy()
		if _, err := set.AddParseTree(name, trees[name]); err != nil {
			return nil, nil, templateError(err, u.files[0].path)
		}
	}
	root := trees[name].Root
	root.Nodes = slices.Insert(root.Nodes, 0, parse.Node(&parse.TextNode{NodeType: parse.NodeText}))

	t := set.Lookup(name)
	err := t.Execute(refusingWriter{}, nil)
	if fault, ok := errors.AsType[*template.Error](err); ok {
		return nil, nil, escapeError(fault, u.files)
	}
	if !errors.Is(err, errStop) {
		return nil, nil, templateError(err, u.files[0].path)
	}
	return t, trees, nil
}

// specialize tells url which parts of an address the view itself spells out.
func specialize(node parse.Node) bool {
	if n, ok := node.(*parse.CommandNode); ok {
		for i := 2; i < len(n.Args) && callee(n) == "url"; i++ {
			if literal, ok := n.Args[i].(*parse.StringNode); ok {
				call := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier(verbatim), literal}}
				n.Args[i] = &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{call}}
			}
		}
	}
	return true
}
