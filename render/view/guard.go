package view

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/escape"
)

var errScriptURL = errors.New("a message must not supply a script's URL or a frame's markup, since translators can change it")

var (
	guardedElements = []string{"script", "base", "embed", "object", "iframe"}
	// wholeTag allows any character in a quoted value.
	wholeTag = regexp.MustCompile(`^<(?:[^"'>]|"[^"]*"|'[^']*')*>`)
	// inSource matches a tag that is open inside an attribute that chooses code
	// to run. html/template would pass any https URL there.
	inSource = regexp.MustCompile(`(?is)^<(?:` +
		`(?:script|base|embed|object)(?:[\s/].*)?[\s/"'](?:src|href|xlink:href|data)|iframe(?:[\s/].*)?[\s/"']srcdoc` +
		`)\s*=\s*(?:"[^"]*|'[^']*|[^\s"'>]*)$`)
)

// A guard follows messages through variables, dicts and template calls to where they are printed.
type guard struct {
	trees   map[string]*parse.Tree
	openTag string            // the text so far of a guarded tag that has not ended
	visited map[string]string // template calls, and the open tag after each
	faults  []error
}

func guardScripts(s *source) error {
	g := &guard{trees: s.trees, visited: map[string]string{}}
	g.template(s.linked.entry, nil)
	return errors.Join(g.faults...)
}

// A taint lists the entries of a value that may hold a message. whole stands for the value itself.
type taint []string

const whole = ""

// taints are those of the variables, and of dot as ".".
type taints map[string]taint

func (t taint) member(path []string) taint {
	if len(path) == 0 {
		return t
	}
	if slices.Contains(t, whole) || slices.Contains(t, path[0]) {
		return taint{whole}
	}
	return nil
}

func (known taints) of(node parse.Node) taint {
	switch n := node.(type) {
	case *parse.IdentifierNode:
		if fn := functions[n.Ident]; fn != nil && fn.style != nil {
			return taint{whole}
		}
	case *parse.DotNode:
		return known["."]
	case *parse.FieldNode:
		return known["."].member(n.Ident)
	case *parse.VariableNode:
		return known[n.Ident[0]].member(n.Ident[1:])
	case *parse.ChainNode:
		return known.of(n.Node).member(n.Field)
	case *parse.PipeNode:
		if n != nil {
			return known.ofPipeline(n)
		}
	}
	return nil
}

func (known taints) ofPipeline(pipe *parse.PipeNode) (t taint) {
	last := len(pipe.Cmds) - 1
	head, args := pipe.Cmds[last].Args[0], arguments(pipe, last)
	t = slices.Clip(known.of(head))
	for i, arg := range args {
		if len(known.of(arg)) == 0 {
			continue
		}
		entry := whole
		if callee(pipe.Cmds[last]) == "dict" && i%2 == 1 {
			entry, _ = constantText(args[i-1])
		}
		t = append(t, entry)
	}
	return t
}

// bind returns a pipeline's taint and gives it to its variables.
func (known taints) bind(pipe *parse.PipeNode) taint {
	t := known.of(pipe)
	for _, v := range pipe.Decl {
		merged := slices.Concat(known[v.Ident[0]], t)
		slices.Sort(merged)
		known[v.Ident[0]] = slices.Compact(merged)
	}
	return t
}

func (g *guard) template(name string, dot taint) {
	// The bound ends the recursion of a template that adds to the open tag.
	call := fmt.Sprintf("%q %q %.200q", name, dot, g.openTag)
	if after, ok := g.visited[call]; ok || g.trees[name] == nil {
		g.openTag = after
		return
	}
	g.visited[call] = g.openTag
	g.list(g.trees[name].Root, taints{".": dot, "$": dot})
	g.visited[call] = g.openTag
}

func (g *guard) list(list *parse.ListNode, known taints) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.TextNode:
			g.text(n.Text)
		case *parse.TemplateNode:
			g.template(n.Name, known.of(n.Pipe))
		case *parse.ActionNode:
			g.action(n.Pipe, known)
		}
		if b := branchOf(node); b != nil {
			g.branch(b, known)
		}
	}
}

func (g *guard) action(pipe *parse.PipeNode, known taints) {
	if len(pipe.Decl) > 0 {
		known.bind(pipe)
		return
	}
	if g.openTag == "" || len(known.of(pipe)) == 0 || !inSource.MatchString(g.openTag) {
		return
	}
	if _, escapers := escape.Split(pipe); !slices.Contains(escapers, escape.URLQuery) {
		g.faults = append(g.faults, errorAt(pipe, errScriptURL))
	}
}

func (g *guard) branch(b *parse.BranchNode, known taints) {
	before, dot := g.openTag, known["."]
	if t := known.bind(b.Pipe); b.NodeType == parse.NodeWith {
		known["."] = t
	} else if b.NodeType == parse.NodeRange {
		known["."] = nil
		if len(t) > 0 {
			known["."] = taint{whole}
		}
	}
	g.list(b.List, known)
	after := g.openTag
	g.openTag, known["."] = before, dot
	g.list(b.ElseList, known)
	if inSource.MatchString(after) || g.openTag == "" {
		g.openTag = after
	}
}

func (g *guard) text(text []byte) {
	if g.openTag != "" {
		text, g.openTag = append([]byte(g.openTag), text...), ""
	}
	for {
		start := bytes.IndexByte(text, '<')
		if start < 0 {
			return
		}
		if text = text[start:]; !startsGuardedTag(text) {
			text = text[1:]
		} else if tag := wholeTag.Find(text); tag != nil {
			text = text[len(tag):]
		} else {
			g.openTag = string(text)
			return
		}
	}
}

// startsGuardedTag reports whether text, which starts with "<", goes on with a guarded element's name and room for attributes.
func startsGuardedTag(text []byte) bool {
	return slices.ContainsFunc(guardedElements, func(name string) bool {
		end := 1 + len(name)
		return end < len(text) && strings.IndexByte(" \t\n\f\r/", text[end]) >= 0 && strings.EqualFold(string(text[1:end]), name)
	})
}
