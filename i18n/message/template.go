package message

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"text/template/parse"
)

// wholeData is the argument for a template's {{.}}: the map or the single value that the caller passes.
const wholeData = "."

// maxWithName bounds the name that "with" puts before every field inside it.
const maxWithName = 200

// readTemplate reads go-i18n's text/template: fields, printf, and conditions on a field.
func readTemplate(p *Parser, text string, src *Source) ([]Node, error) {
	left, right := cmp.Or(src.Delimiters[0], "{{"), cmp.Or(src.Delimiters[1], "}}")
	if left == "{{" && right == "}}" {
		if nodes, ok := scanNames(text, ".", fieldName); ok {
			return nodes, nil
		}
	}
	tree := parse.New("message")
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, left, right, map[string]*parse.Tree{}); err != nil {
		return nil, &SyntaxError{Reason: strings.TrimPrefix(err.Error(), "template: message:1: ")}
	}
	return templateReader{p, text}.list(tree.Root, wholeData)
}

// fieldName follows go-i18n, which gives a template the count as .PluralCount.
func fieldName(name string) string {
	if name == "PluralCount" {
		return countArg
	}
	return name
}

type templateReader struct {
	*Parser
	text string
}

func (r templateReader) unsupported(n parse.Node) error {
	return syntaxError(r.text, int(n.Position()), "only fields, printf, if and with are supported, not %.40q", n.String())
}

// list converts template nodes. dot is the argument that "." stands for.
func (r templateReader) list(list *parse.ListNode, dot string) ([]Node, error) {
	if list == nil {
		return nil, nil
	}
	var s sequence
	for _, item := range list.Nodes {
		var nodes []Node
		var err error
		switch item := item.(type) {
		case *parse.TextNode:
			s.text(string(item.Text))
		case *parse.ActionNode:
			nodes, err = r.action(item.Pipe, dot)
		case *parse.IfNode:
			nodes, err = r.condition(&item.BranchNode, dot)
		case *parse.WithNode:
			nodes, err = r.condition(&item.BranchNode, dot)
		default:
			err = r.unsupported(item)
		}
		if err != nil {
			return nil, err
		}
		s.add(nodes...)
	}
	return s.done(), nil
}

// call flattens a pipeline of one function call, or of a value piped into one.
func call(pipe *parse.PipeNode) (function string, args []parse.Node) {
	switch {
	case len(pipe.Decl) > 0:
	case len(pipe.Cmds) == 1:
		args = pipe.Cmds[0].Args
	case len(pipe.Cmds) == 2 && len(pipe.Cmds[0].Args) == 1:
		args = append(append(args, pipe.Cmds[1].Args...), pipe.Cmds[0].Args[0])
	}
	if len(args) > 0 {
		if name, ok := args[0].(*parse.IdentifierNode); ok {
			return name.Ident, args[1:]
		}
	}
	return "", args
}

// argument returns the name that a template operand refers to, or "".
func argument(n parse.Node, dot string) (name string) {
	switch n := n.(type) {
	case *parse.DotNode:
		return dot
	case *parse.FieldNode:
		if name = strings.Join(n.Ident, "."); dot != wholeData {
			name = dot + "." + name
		}
	case *parse.VariableNode:
		if n.Ident[0] == "$" {
			name = strings.Join(n.Ident[1:], ".")
		}
	}
	return fieldName(name)
}

func (r templateReader) action(pipe *parse.PipeNode, dot string) ([]Node, error) {
	function, args := call(pipe)
	if len(args) == 0 {
		return nil, r.unsupported(pipe)
	}
	literal, isLiteral := args[0].(*parse.StringNode)
	switch name := argument(args[0], dot); {
	case function == "" && len(args) == 1 && name != "":
		return []Node{{Kind: Insert, Text: name}}, nil
	case function == "" && len(args) == 1 && isLiteral:
		return appendText(nil, literal.Text), nil
	case function == "printf" && isLiteral:
		return r.printfCall(literal.Text, args[1:], dot)
	}
	return nil, r.unsupported(pipe)
}

var goVerb = regexp.MustCompile(`%[^A-Za-z%]*[A-Za-z%]`)

func (r templateReader) printfCall(format string, args []parse.Node, dot string) ([]Node, error) {
	return scan(format, goVerb, func(g []string) (Node, error) {
		if g[0] == "%%" {
			return Node{Text: "%"}, nil
		}
		if len(args) == 0 || argument(args[0], dot) == "" {
			return Node{}, fmt.Errorf("printf needs a field for %s", g[0])
		}
		name := argument(args[0], dot)
		args = args[1:]
		return r.printf(name, g[0])
	})
}

// condition converts "if" and "with" on a field, its negation, or its equality to a constant.
func (r templateReader) condition(b *parse.BranchNode, dot string) ([]Node, error) {
	function, args := call(b.Pipe)
	var name string
	if len(args) > 0 {
		name = argument(args[0], dot)
	}
	keyword, selector, inner := keywordIf, "true", dot
	switch {
	case name == "", b.NodeType == parse.NodeWith && (function != "" || len(name) > maxWithName):
		return nil, r.unsupported(b.Pipe)
	case b.NodeType == parse.NodeWith:
		inner = name
	case len(args) == 1 && (function == "" || function == "not"):
	case len(args) == 2 && (function == "eq" || function == "ne") && constant(args[1]) != "":
		keyword, selector = keywordSelect, constant(args[1])
	default:
		return nil, r.unsupported(b.Pipe)
	}
	then, err := r.list(b.List, inner)
	if err != nil {
		return nil, err
	}
	otherwise, err := r.list(b.ElseList, dot)
	if function == "not" || function == "ne" {
		then, otherwise = otherwise, then
	}
	return []Node{branch(keyword, name, selector, then, otherwise)}, err
}

// constant returns a template's constant as a selector, or "" if it cannot be one.
func constant(n parse.Node) (text string) {
	switch n := n.(type) {
	case *parse.StringNode:
		text = n.Text
	case *parse.NumberNode, *parse.BoolNode:
		text = n.String()
	}
	if !isName(text) || text == other || text == undefined {
		return ""
	}
	return text
}
