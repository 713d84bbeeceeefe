package view

import (
	"reflect"
	"text/template/parse"

	"github.com/weir/weir/render/view/internal/escape"
)

func (c *compiler) action(n *parse.ActionNode) {
	if len(n.Pipe.Decl) > 0 {
		c.bindAll(n.Pipe, c.pipeline(n.Pipe.Cmds))
		return
	}
	commands, escapers := escape.Split(n.Pipe)
	c.scoped(func() { c.print(n.Pipe, c.pipeline(commands), escape.For(escapers...)) })
}

// print emits the value of e, escaped.
func (c *compiler) print(at parse.Node, e expr, chain *escape.Chain) {
	if e.constant {
		if text, err := chain.AppendValue(c.pending, e.value); err == nil {
			c.pending = text
			return
		}
	}
	if e.call != nil && e.call.fn.style != nil && c.printMessage(e.call, chain) {
		return
	}
	if e.call != nil && e.call.fn.markup && chain == htmlChain() {
		c.emit(c.writer(e.call))
		return
	}
	if write := e.write; write != nil {
		c.emit(func(f *frame) {
			from := len(f.page.Bytes)
			write(f)
			f.page.Bytes = chain.Rewrite(f.page.Bytes, from)
		})
		return
	}
	eval, field := e.loose(), e.field
	general := func(f *frame) {
		v := eval(f)
		var err error
		f.page.Bytes, err = chain.AppendValue(f.page.Bytes, v)
		f.check(at, err)
	}
	if field.member == nil {
		c.emit(general)
		return
	}
	c.emit(func(f *frame) {
		s := field.scalar(f)
		if s.Kind == reflect.String {
			f.page.Bytes = chain.Append(f.page.Bytes, s.Text)
		} else if page, ok := chain.AppendNumber(f.page.Bytes, s); ok {
			f.page.Bytes = page
		} else {
			general(f)
		}
	})
}
