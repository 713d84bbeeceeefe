package port

import (
	"regexp"
	"strconv"
	"strings"
)

// place is where in the HTML the next step lands.
type place struct{ written string }

var openScript = regexp.MustCompile(`<script>[^<]*$`)

func (p *place) advance(s step) {
	if s.kind == literal {
		p.written = p.written[max(strings.LastIndex(p.written, "<"), 0):] + s.code
	}
}

func (p *place) tag() (string, bool) {
	tag := p.written[strings.LastIndex(p.written, "<")+1:]
	return tag, strings.Contains(p.written, "<") && !strings.Contains(tag, ">")
}

func (p *place) inAttribute() bool {
	tag, inside := p.tag()
	return inside && strings.Count(tag, `"`)%2 == 1
}

func (p *place) inQuery() bool {
	return p.inAttribute() && strings.Contains(p.written[strings.LastIndex(p.written, `"`):], "?")
}

func (p *place) inScript() bool { return openScript.MatchString(p.written) }

func quicktemplate(steps []step) string {
	var b strings.Builder
	var at place
	for _, s := range steps {
		switch {
		case s.kind == literal:
			b.WriteString(s.code)
		case s.kind == number:
			b.WriteString("{%d " + s.code + " %}")
		case s.kind == markup:
			b.WriteString("{%s= " + s.code + " %}")
		case s.kind == open:
			b.WriteString("{% " + s.code + " %}")
		case s.kind == orElse:
			b.WriteString("{% else %}")
		case s.kind == end:
			b.WriteString("{% end" + s.code + " %}")
		case at.inScript():
			b.WriteString("{%q= " + s.code + " %}")
		case at.inQuery():
			b.WriteString("{%u= " + s.code + " %}")
		default:
			b.WriteString("{%s " + s.code + " %}")
		}
		at.advance(s)
	}
	return b.String()
}

// templ differs in that an attribute with any value in it must be one Go expression.
func templ(steps []step) string {
	var out string
	var at place
	var attribute []string // the parts of such an expression, while inside one
	part := func(html string) {
		attribute = append(attribute, strconv.Quote(strings.ReplaceAll(html, "&amp;", "&")))
	}
	for _, s := range steps {
		switch {
		case s.kind == literal && attribute != nil:
			value, rest, closed := strings.Cut(s.code, `"`)
			if part(value); closed {
				out, attribute = out+"{ "+strings.Join(attribute, " + ")+" }"+rest, nil
			}
		case s.kind == literal:
			out += s.code
		case s.kind == open:
			out += "\n" + s.code + " {\n"
		case s.kind == orElse:
			out += "\n} else {\n"
		case s.kind == end:
			out += "\n}\n"
		case at.inAttribute():
			if quote := strings.LastIndex(out, `"`); attribute == nil {
				part(out[quote+1:])
				out = out[:quote]
			}
			if at.inQuery() {
				s.code = "url.QueryEscape(" + s.code + ")"
			}
			attribute = append(attribute, s.code)
		case at.inScript():
			out += "{{ " + s.code + " }}"
		case s.kind == markup:
			out += "\n@templ.Raw(" + s.code + ")\n"
		default:
			out += "{ " + s.code + " }"
		}
		at.advance(s)
	}
	return out
}
