package view

import (
	"bytes"
	"encoding/xml"
	"reflect"
	"text/template"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/value"
)

// The values of [Info.ContentType], for files that end in .html, .txt and .xml.
const (
	HTML = "text/html; charset=utf-8"
	Text = "text/plain; charset=utf-8"
	XML  = "application/xml; charset=utf-8"
)

var contentTypes = map[string]string{".html": HTML, ".txt": Text, ".xml": XML}

// prepareText is prepareHTML for a view that is not HTML. Its values land in one context only,
// so every action ends in the same function.
func (l *linked) prepareText(funcs template.FuncMap) (executor, map[string]*parse.Tree, error) {
	set, trees := template.New("").Funcs(funcs), map[string]*parse.Tree{}
	printer := printText
	if l.files[0].contentType == XML {
		printer = printXML
	}
	for name, source := range l.trees {
		tree := source.Copy()
		for _, action := range find[*parse.ActionNode](tree.Root) {
			if len(action.Pipe.Decl) == 0 {
				call := []parse.Node{parse.NewIdentifier(printer).SetPos(action.Pos)}
				action.Pipe.Cmds = append(action.Pipe.Cmds, &parse.CommandNode{NodeType: parse.NodeCommand, Args: call})
			}
		}
		for _, id := range find[*parse.IdentifierNode](tree.Root) {
			if id.Ident == "rich" && printer == printText {
				id.Ident = richAsText
			}
		}
		finish(tree)
		if _, err := set.AddParseTree(name, tree); err != nil {
			return nil, nil, templateError(err, l.files[0].path)
		}
		trees[name] = tree
	}
	return set.Lookup(l.entry), trees, nil
}

// appendText prints a value as html/template does before it escapes it: a missing one is empty.
func appendText(_ *env, dst []byte, args []reflect.Value) ([]byte, error) {
	v := value.Concrete(args[0])
	if value.Absent(value.Indirect(v)) {
		return dst, nil
	}
	if value.Plain(v) {
		v = value.Indirect(v)
	}
	return value.Append(dst, []reflect.Value{v}), nil
}

func appendXML(e *env, dst []byte, args []reflect.Value) ([]byte, error) {
	start := len(dst)
	dst, _ = appendText(e, dst, args)
	out := bytes.NewBuffer(dst)
	err := xml.EscapeText(out, dst[start:])
	return append(out.Bytes()[:start], out.Bytes()[len(dst):]...), err
}
