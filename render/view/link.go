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

// linked is a view's file with the templates that it reaches.
type linked struct {
	entry string  // the template that runs first: the file's body, or one of its blocks
	files []*file // the view's own first
	trees map[string]*parse.Tree
}

// link gathers what root reaches. A name keeps the first definition found, which is the nearest to root.
func link(root *file, files map[string]*file) (*linked, error) {
	l := &linked{entry: root.body, trees: map[string]*parse.Tree{}}
	l.add(root)
	return l, l.resolve(files)
}

// from returns the same files, to be resolved from another entry, or nil if none of them defines it.
func (l *linked) from(entry string) *linked {
	if !slices.ContainsFunc(l.files, func(f *file) bool { return f.trees[entry] != nil }) {
		return nil
	}
	part := &linked{entry: entry, trees: map[string]*parse.Tree{}}
	for _, f := range l.files {
		part.add(f)
	}
	return part
}

// resolve adds the files that the entry needs, and drops the templates that it does not reach.
func (l *linked) resolve(files map[string]*file) error {
	visited := map[string]bool{l.entry: true}
	for calls := find[*parse.TemplateNode](l.trees[l.entry].Root); len(calls) > 0; {
		// A name that is not known yet waits, since another call may bring in its file.
		next := max(0, slices.IndexFunc(calls, func(call *parse.TemplateNode) bool {
			return l.trees[call.Name] != nil || files[call.Name] != nil
		}))
		call := calls[next]
		calls = slices.Delete(calls, next, next+1)
		if l.trees[call.Name] == nil {
			f, err := provider(call.Name, l.files[0].contentType, files)
			if err != nil {
				return errorAt(call, err)
			}
			l.add(f)
		}
		if !visited[call.Name] {
			visited[call.Name] = true
			calls = append(calls, find[*parse.TemplateNode](l.trees[call.Name].Root)...)
		}
	}
	maps.DeleteFunc(l.trees, func(name string, _ *parse.Tree) bool { return !visited[name] })
	return nil
}

func (l *linked) add(f *file) {
	l.files = append(l.files, f)
	for name, tree := range f.trees {
		if l.trees[name] == nil {
			l.trees[name] = tree
		}
	}
}

// provider finds the file with that name, or else the only one of that type that defines
// it. What a file defines for its own layout is not on offer.
func provider(name, contentType string, files map[string]*file) (*file, error) {
	if f := files[name]; f != nil {
		return f, nil
	}
	var found []*file
	for _, f := range files {
		if f.trees[name] != nil && f.contentType == contentType && !f.hasLayout(files) {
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
	for _, node := range f.trees[f.body].Root.Nodes {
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

// prepare returns the view as a template that is ready to execute.
func (l *linked) prepare(funcs template.FuncMap) (t executor, err error) {
	if l.files[0].contentType == HTML {
		t, _, err = l.prepareHTML(funcs, nil)
	} else {
		t, _, err = l.prepareText(funcs)
	}
	return t, err
}

// prepareHTML also returns the trees as escaped, which alone need no funcs. standIns replace the trees of their names.
func (l *linked) prepareHTML(funcs template.FuncMap, standIns map[string]*parse.Tree) (executor, map[string]*parse.Tree, error) {
	// The copies that html/template derives cannot be looked up, but it uses
	// ours if they have the right names, which each round of analysis reveals.
	sources := maps.Clone(l.trees)
	maps.Copy(sources, standIns)
	for {
		t, trees, err := l.analyse(sources, funcs)
		if err != nil {
			return nil, nil, err
		}
		for _, tree := range trees {
			each(tree.Root, func(call *parse.TemplateNode) {
				if original := originalOf(call.Name); original != call.Name && original != probe {
					sources[call.Name] = l.trees[original]
				}
			})
		}
		if len(sources) == len(trees) {
			for _, tree := range trees {
				isolateMessages(tree.Root)
				finish(tree)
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
func (l *linked) analyse(sources map[string]*parse.Tree, funcs template.FuncMap) (*template.Template, map[string]*parse.Tree, error) {
	name := l.entry
	set := template.New("").Funcs(funcs)
	trees := make(map[string]*parse.Tree, len(sources))
	for name, source := range sources {
		trees[name] = source.Copy()
		if _, err := set.AddParseTree(name, trees[name]); err != nil {
			return nil, nil, templateError(err, l.files[0].path)
		}
	}
	root := trees[name].Root
	root.Nodes = slices.Insert(root.Nodes, 0, parse.Node(&parse.TextNode{NodeType: parse.NodeText}))

	t := set.Lookup(name)
	err := t.Execute(refusingWriter{}, nil)
	if fault, ok := errors.AsType[*template.Error](err); ok {
		return nil, nil, escapeError(fault, l.files)
	}
	if !errors.Is(err, errStop) {
		return nil, nil, templateError(err, l.files[0].path)
	}
	return t, trees, nil
}

// finish makes the last changes to an escaped tree.
func finish(tree *parse.Tree) {
	each(tree.Root, markVerbatim)
	each(tree.Root, func(id *parse.IdentifierNode) {
		id.SetTree(tree) // those added since parsing have none, and so no position
	})
}

// markVerbatim tells url which parts of an address the view itself spells out.
func markVerbatim(n *parse.CommandNode) {
	for i := 2; i < len(n.Args) && callee(n) == "url"; i++ {
		if literal, ok := n.Args[i].(*parse.StringNode); ok {
			call := &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier(verbatim), literal}}
			n.Args[i] = &parse.PipeNode{NodeType: parse.NodePipe, Cmds: []*parse.CommandNode{call}}
		}
	}
}
