package view

import (
	"slices"
	"text/template/parse"
)

// walk visits node and, while visit returns true, what is below it.
func walk(node parse.Node, visit func(parse.Node) bool) {
	if !visit(node) {
		return
	}
	switch n := node.(type) {
	case *parse.ListNode:
		walkEach(n.Nodes, visit)
	case *parse.PipeNode:
		walkEach(n.Cmds, visit)
	case *parse.CommandNode:
		walkEach(n.Args, visit)
	case *parse.ActionNode:
		walk(n.Pipe, visit)
	case *parse.ChainNode:
		walk(n.Node, visit)
	case *parse.TemplateNode:
		if n.Pipe != nil {
			walk(n.Pipe, visit)
		}
	}
	if b := branchOf(node); b != nil {
		walk(b.Pipe, visit)
		walk(b.List, visit)
		if b.ElseList != nil {
			walk(b.ElseList, visit)
		}
	}
}

func walkEach[N parse.Node](nodes []N, visit func(parse.Node) bool) {
	for _, node := range nodes {
		walk(node, visit)
	}
}

// each visits the nodes of one type at and below root, in order.
func each[N parse.Node](root parse.Node, visit func(N)) {
	walk(root, func(node parse.Node) bool {
		if n, ok := node.(N); ok {
			visit(n)
		}
		return true
	})
}

// find returns the nodes that each would visit.
func find[N parse.Node](root parse.Node) (found []N) {
	each(root, func(n N) { found = append(found, n) })
	return found
}

// branchOf returns the parts of an if, with or range, and nil for other nodes.
func branchOf(node parse.Node) *parse.BranchNode {
	switch n := node.(type) {
	case *parse.IfNode:
		return &n.BranchNode
	case *parse.WithNode:
		return &n.BranchNode
	case *parse.RangeNode:
		return &n.BranchNode
	}
	return nil
}

// callee names the function that a command calls, if it calls one.
func callee(command *parse.CommandNode) string {
	if id, ok := command.Args[0].(*parse.IdentifierNode); ok {
		return id.Ident
	}
	return ""
}

// lastCommand returns the command that gives a pipeline its value, looking inside parentheses.
func lastCommand(commands []*parse.CommandNode) *parse.CommandNode {
	last := commands[len(commands)-1]
	if inner, ok := last.Args[0].(*parse.PipeNode); ok && len(last.Args) == 1 && len(inner.Decl) == 0 {
		return lastCommand(inner.Cmds)
	}
	return last
}

// arguments returns those of a pipeline's command i. What is piped in comes last, as a pipeline.
func arguments(pipe *parse.PipeNode, i int) []parse.Node {
	args := pipe.Cmds[i].Args[1:]
	if i == 0 {
		return args
	}
	return append(slices.Clip(args), &parse.PipeNode{NodeType: parse.NodePipe, Cmds: pipe.Cmds[:i]})
}

// constantText returns the text of a string or number literal, in parentheses or not.
func constantText(node parse.Node) (string, bool) {
	switch n := node.(type) {
	case *parse.StringNode:
		return n.Text, true
	case *parse.NumberNode:
		return n.Text, true
	case *parse.PipeNode:
		if len(n.Cmds) == 1 && len(n.Cmds[0].Args) == 1 {
			return constantText(n.Cmds[0].Args[0])
		}
	}
	return "", false
}
