package view

import (
	"slices"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/escape"
)

// isolateMessages renames the calls whose message can land only in HTML text:
// at once, or through a variable or a with's dot that serves nothing else.
func isolateMessages(root parse.Node) {
	elsewhere := usedOutsideText(root)
	onlyText := func(pipe *parse.PipeNode) bool {
		return !slices.ContainsFunc(pipe.Decl, func(v *parse.VariableNode) bool { return elsewhere[v.Ident[0]] })
	}
	walk(root, func(node parse.Node) bool {
		switch n := node.(type) {
		case *parse.ActionNode:
			if commands, ok := printsText(n); ok || len(n.Pipe.Decl) > 0 && onlyText(n.Pipe) {
				makeIsolating(lastCommand(commands))
			}
		case *parse.IfNode:
			if len(n.Pipe.Decl) > 0 && onlyText(n.Pipe) {
				makeIsolating(lastCommand(n.Pipe.Cmds))
			}
		case *parse.WithNode:
			if last := lastCommand(n.Pipe.Cmds); canIsolate(last) && onlyText(n.Pipe) && !usedOutsideText(n.List)["."] {
				makeIsolating(last)
			}
		}
		return true
	})
}

// isolatingNames are the functions that have an isolating twin, and its name.
var isolatingNames = map[string]string{"t": isolating + "t", "tc": isolating + "tc", "rich": isolating + "rich"}

func canIsolate(command *parse.CommandNode) bool { return isolatingNames[callee(command)] != "" }

func makeIsolating(command *parse.CommandNode) {
	if name := isolatingNames[callee(command)]; name != "" {
		command.Args[0].(*parse.IdentifierNode).Ident = name
	}
}

// printsText returns an action's own commands, and whether their value lands in HTML text.
func printsText(action *parse.ActionNode) ([]*parse.CommandNode, bool) {
	commands := escape.Unescaped(action.Pipe)
	escapers := action.Pipe.Cmds[len(commands):]
	return commands, len(escapers) == 1 && callee(escapers[0]) == escape.HTML
}

// usedOutsideText names the variables, and the dot as ".", that do more below root than print as HTML text or decide an if.
func usedOutsideText(root parse.Node) map[string]bool {
	names, harmless := map[string]bool{}, map[parse.Node]bool{}
	allow := func(commands []*parse.CommandNode) {
		if head := commands[0].Args[0]; len(commands) == 1 && (head.Type() == parse.NodeVariable || head.Type() == parse.NodeDot) {
			harmless[head] = true
		}
	}
	walk(root, func(node parse.Node) bool {
		switch n := node.(type) {
		case *parse.ActionNode:
			if commands, ok := printsText(n); ok {
				allow(commands)
			}
		case *parse.IfNode:
			if len(n.Pipe.Decl) == 0 {
				allow(n.Pipe.Cmds)
			}
		case *parse.VariableNode:
			names[n.Ident[0]] = names[n.Ident[0]] || !harmless[n]
		case *parse.DotNode:
			names["."] = names["."] || !harmless[n]
		}
		return true
	})
	return names
}
