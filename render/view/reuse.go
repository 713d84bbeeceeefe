package view

import (
	"maps"
	"slices"
	"strings"
	"text/template/parse"
)

// A define that starts and ends in HTML text is escaped the same whatever calls it, and leaves its caller's
// escaping alone. Such a define is self-contained. When a layout changes, its pages keep theirs as they
// are, and html/template sees empty templates in their place.

// probe is an empty template that is called at the end of a define. html/template renames the call unless it is in HTML text.
const probe = "\x00probe"

// escape sets s.trees and s.selfContained. previous is the same view before its files changed, or nil.
func (s *source) escape(previous *source) (err error) {
	l, kept := s.linked, s.reusable(previous)
	if l.files[0].contentType != HTML {
		_, s.trees, err = l.prepareText(nil)
		return err
	}
	var defines []string
	standIns := map[string]*parse.Tree{probe: emptyTree()}
	for name, tree := range l.files[0].trees {
		if kept[name] != nil {
			standIns[name] = emptyTree()
		} else if l.trees[name] == tree && name != l.entry {
			defines = append(defines, name)
			standIns[name] = withProbe(tree)
		}
	}
	_, s.trees, err = l.prepareHTML(nil, standIns)
	if len(kept) > 0 && (err != nil || slices.ContainsFunc(slices.Collect(maps.Keys(kept)), s.hasDerived)) {
		return s.escape(nil) // outside HTML text, an empty template is no stand-in
	}
	if err != nil {
		return err
	}

	defines = slices.DeleteFunc(defines, func(name string) bool { return !takeProbe(s.trees[name]) })
	delete(s.trees, probe)
	escaped := s.reach(nil, l.entry)
	for _, reached := range kept {
		for _, name := range reached {
			s.trees[name] = previous.trees[name]
		}
	}
	s.selfContained = kept
	for _, name := range defines {
		if slices.Contains(escaped, name) && !s.hasDerived(name) {
			s.selfContained[name] = s.reach(nil, name)
		}
	}
	return nil
}

// reusable returns the previous self-contained defines in which, and below which, nothing has changed.
func (s *source) reusable(previous *source) map[string][]string {
	kept := map[string][]string{}
	if previous == nil {
		return kept
	}
	changed := func(name string) bool {
		return s.linked.trees[originalOf(name)] != previous.linked.trees[originalOf(name)]
	}
	for name, reached := range previous.selfContained {
		if !slices.ContainsFunc(reached, changed) {
			kept[name] = reached
		}
	}
	return kept
}

// reach adds an escaped template and all that it calls to names.
func (s *source) reach(names []string, name string) []string {
	if !slices.Contains(names, name) {
		names = append(names, name)
		each(s.trees[name].Root, func(call *parse.TemplateNode) { names = s.reach(names, call.Name) })
	}
	return names
}

// hasDerived reports whether a template is called outside HTML text.
func (s *source) hasDerived(name string) bool {
	for other := range s.trees {
		if other != name && originalOf(other) == name {
			return true
		}
	}
	return false
}

// originalOf returns the name of the template that html/template has derived one from, or else its own.
func originalOf(name string) string {
	original, _, _ := strings.Cut(name, derivedMark)
	return original
}

func emptyTree() *parse.Tree { return &parse.Tree{Root: &parse.ListNode{NodeType: parse.NodeList}} }

func withProbe(tree *parse.Tree) *parse.Tree {
	probed, root := *tree, *tree.Root
	root.Nodes = append(slices.Clip(root.Nodes), &parse.TemplateNode{NodeType: parse.NodeTemplate, Name: probe})
	probed.Root = &root
	return &probed
}

// takeProbe removes the probe from an escaped tree, and reports whether it kept its name.
func takeProbe(tree *parse.Tree) bool {
	last := len(tree.Root.Nodes) - 1
	call := tree.Root.Nodes[last].(*parse.TemplateNode)
	tree.Root.Nodes = tree.Root.Nodes[:last]
	return call.Name == probe
}
