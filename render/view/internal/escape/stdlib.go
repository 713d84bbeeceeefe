package escape

import (
	"errors"
	"fmt"
	"html/template"
	"io"
	"strings"
	"text/template/parse"
)

// prefix starts the name of every escaper that html/template adds to a pipeline.
const prefix = "_html_template_"

// The escapers that this package or its caller tells apart.
const (
	HTML          = prefix + "htmlescaper"
	Attr          = prefix + "attrescaper"
	URLQuery      = prefix + "urlescaper"
	attrName      = prefix + "htmlnamefilter"
	rcdata        = prefix + "rcdataescaper"
	unquoted      = prefix + "nospaceescaper"
	urlFilter     = prefix + "urlfilter"
	urlNormalizer = prefix + "urlnormalizer"
	srcset        = prefix + "srcsetescaper"
	jsValue       = prefix + "jsvalescaper"
	jsString      = prefix + "jsstrescaper"
	jsTemplate    = prefix + "jstmpllitescaper"
	jsRegexp      = prefix + "jsregexpescaper"
	cssString     = prefix + "cssescaper"
	cssValue      = prefix + "cssvaluefilter"
)

// IsEscaper reports whether a function is one that html/template adds.
func IsEscaper(name string) bool { return strings.HasPrefix(name, prefix) }

// Unescaped returns the view's own commands in an escaped pipeline, without the escapers after them.
func Unescaped(pipe *parse.PipeNode) []*parse.CommandNode {
	commands := pipe.Cmds
	for len(commands) > 1 {
		last, ok := commands[len(commands)-1].Args[0].(*parse.IdentifierNode)
		if !ok || !IsEscaper(last.Ident) {
			break
		}
		commands = commands[:len(commands)-1]
	}
	return commands
}

// Split parts an escaped pipeline into the view's commands and the names of the escapers.
func Split(pipe *parse.PipeNode) (commands []*parse.CommandNode, escapers []string) {
	commands = Unescaped(pipe)
	for _, escaper := range pipe.Cmds[len(commands):] {
		escapers = append(escapers, escaper.Args[0].(*parse.IdentifierNode).Ident)
	}
	return commands, escapers
}

// ForAttribute returns the chain of a double-quoted value of the attribute.
func ForAttribute(element, attribute string) (*Chain, error) {
	t, err := template.New("").Parse(fmt.Sprintf(`<%s %s="{{.}}"></%[1]s>`, element, attribute))
	if err == nil {
		err = t.Execute(io.Discard, "")
	}
	if err != nil {
		return nil, err
	}
	_, escapers := Split(t.Tree.Root.Nodes[1].(*parse.ActionNode).Pipe)
	return For(escapers...), nil
}

// stdChain returns a template that passes its dot through the escapers. They
// are not exported, but a template that has been executed can call them by name.
func stdChain(escapers []string) *template.Template {
	t := template.Must(template.New("").Parse("{{.}}"))
	if err := t.Execute(io.Discard, ""); err != nil {
		panic(err)
	}
	pipe := t.Tree.Root.Nodes[0].(*parse.ActionNode).Pipe
	pipe.Cmds = pipe.Cmds[:1]
	for _, name := range escapers {
		pipe.Cmds = append(pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: []parse.Node{parse.NewIdentifier(name)}})
	}
	return t
}

// ask returns what the real escapers make of v. It fails only if a method of v panics.
func (c *Chain) ask(v any) (string, error) {
	var out strings.Builder
	err := c.std.Execute(&out, v)
	if cause := errors.Unwrap(errors.Unwrap(err)); cause != nil {
		err = cause
	}
	return out.String(), err
}

func (c *Chain) askBasic(v any) string {
	escaped, _ := c.ask(v)
	return escaped
}
