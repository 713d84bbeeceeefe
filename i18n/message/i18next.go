package message

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	i18nextPlaceholder = regexp.MustCompile(`\{\{([^{}]+)\}\}`)
	i18nextNesting     = regexp.MustCompile(`\$t\(([^()]+)\)`)
	nestingOption      = regexp.MustCompile(`["']?(\w+)["']?\s*:\s*(?:["']?\{\{\s*(` + namePattern + `)\s*\}\}["']?|"([^"]*)"|'([^']*)'|([\w.-]+))`)
	nestingOptions     = regexp.MustCompile(`,\s*\{`)
)

// nesting bounds what $t may add to one message.
type nesting struct{ depth, bytes int }

func readI18next(p *Parser, text string, _ *Source) ([]Node, error) {
	if !strings.Contains(text, "$t(") {
		if nodes, ok := scanNames(text, "", func(name string) string { return name }); ok {
			return nodes, nil
		}
		return scan(text, i18nextPlaceholder, p.i18nextValue)
	}
	var s sequence
	at := 0
	for _, m := range append(i18nextNesting.FindAllStringSubmatchIndex(text, -1), []int{len(text), len(text)}) {
		nodes, err := scan(text[at:m[0]], i18nextPlaceholder, p.i18nextValue)
		if err != nil {
			return nil, err
		}
		s.add(nodes...)
		if at = m[1]; len(m) > 2 {
			if nodes, err = p.nest(text, m[0], text[m[2]:m[3]]); err != nil {
				return nil, err
			}
			s.add(nodes...)
		}
	}
	return s.done(), nil
}

// i18nextValue reads "name", "- name" or "name, format(options)". As in i18next, an unknown format changes nothing.
func (p *Parser) i18nextValue(groups []string) (Node, error) {
	name, format, _ := strings.Cut(strings.TrimPrefix(groups[1], "-"), ",")
	if name = strings.TrimSpace(name); !isName(name) {
		return Node{}, fmt.Errorf("%q is not an argument's name", name)
	}
	if format == "" {
		return Node{Kind: Insert, Text: name}, nil
	}
	format, list, _ := strings.Cut(strings.TrimSpace(format), "(")
	options := map[string]string{}
	for option := range strings.SplitSeq(strings.TrimSuffix(list, ")"), ";") {
		key, value, named := strings.Cut(option, ":")
		if !named {
			key, value = "", key
		}
		if value = strings.Trim(value, ` '"`); isName(value) {
			options[strings.TrimSpace(key)] = value
		}
	}
	if kind, detail := intlStyle(strings.ToLower(strings.TrimSpace(format)), options); kind != "" {
		return p.styled(name, kind, detail)
	}
	return Node{Kind: Insert, Text: name}, nil
}

// intlStyle restates one of i18next's built-in formats, whose options are those of JavaScript's Intl, in ICU.
func intlStyle(format string, o map[string]string) (kind, detail string) {
	switch format {
	case "number", "currency":
		return "number", numberSkeleton(format, o)
	case "list":
		return "list", o["type"]
	case "relativetime":
		detail = cmp.Or(o["range"], o[""], "day")
		if o["numeric"] != "auto" {
			detail += " numeric"
		}
		if o["style"] == "short" || o["style"] == "narrow" {
			detail += " short"
		}
		return "relative", detail
	case "datetime":
		if o["dateStyle"] == "" && o["timeStyle"] != "" {
			return "time", o["timeStyle"]
		}
		return "date", dateSkeleton(o)
	}
	return "", ""
}

func numberSkeleton(format string, o map[string]string) string {
	var stems []string
	if code := cmp.Or(o["currency"], o[""]); code != "" && (format == "currency" || o["style"] == "currency") {
		stems = append(stems, "currency/"+code)
	} else if o["style"] == "percent" {
		stems = append(stems, "percent", "scale/100")
	} else if o["style"] == "unit" {
		stems = append(stems, "unit/"+o["unit"], "unit-width-"+strings.Replace(cmp.Or(o["unitDisplay"], "short"), "long", "full-name", 1))
	}
	if o["notation"] == "compact" {
		stems = append(stems, "compact-"+cmp.Or(o["compactDisplay"], "short"))
	}
	if o["useGrouping"] == "false" {
		stems = append(stems, "group-off")
	}
	least, errLeast := strconv.ParseUint(o["minimumFractionDigits"], 10, 4)
	most, errMost := strconv.ParseUint(o["maximumFractionDigits"], 10, 4)
	if errMost != nil && format == "number" && (o["style"] == "" || o["style"] == "unit") {
		most = 3
	}
	if errLeast == nil || errMost == nil {
		stems = append(stems, precisionStem(int(least), int(max(least, most))))
	} else if o["style"] == "percent" {
		stems = append(stems, "precision-integer")
	}
	if stems == nil {
		return ""
	}
	return "::" + strings.Join(stems, " ")
}

func dateSkeleton(o map[string]string) string {
	if style := o["dateStyle"]; style != "" && o["timeStyle"] == "" {
		return style
	}
	skeleton := map[string]string{"short": "yMd", "medium": "yMMMd", "long": "yMMMMd", "full": "yMMMMEEEEd"}[o["dateStyle"]]
	if style := o["timeStyle"]; style == "short" {
		skeleton += "jm"
	} else if style != "" {
		skeleton += "jms"
	}
	widths := map[string]int{"numeric": 1, "2-digit": 2, "short": 3, "long": 4, "narrow": 5}
	for _, f := range [][2]string{{"year", "y"}, {"month", "M"}, {"weekday", "E"}, {"day", "d"}, {"hour", "j"}, {"minute", "m"}, {"second", "s"}} {
		skeleton += strings.Repeat(f[1], widths[o[f[0]]])
	}
	return "::" + cmp.Or(skeleton, "yMd")
}

// nest inlines the message that $t(call), at the given place in text, names.
func (p *Parser) nest(text string, at int, call string) ([]Node, error) {
	key, options := call, map[string]Node{}
	if m := nestingOptions.FindStringIndex(call); m != nil {
		key = call[:m[0]]
		for _, o := range nestingOption.FindAllStringSubmatch(call[m[0]:], -1) {
			if options[o[1]] = (Node{Text: o[3] + o[4] + o[5]}); o[2] != "" {
				options[o[1]] = Node{Kind: Insert, Text: o[2]}
			}
		}
	}
	key = strings.TrimSpace(key)
	src, ok := p.nested(key, options["context"])
	if !ok {
		return nil, syntaxError(text, at, "cannot find the nested key %q", key)
	}
	p.nesting.bytes += len(call) + src.Len()
	if p.nesting.depth++; p.nesting.depth > maxDepth || p.nesting.bytes > MaxLength {
		return nil, syntaxError(text, at, "the nested key %q includes itself, or too much text", key)
	}
	nodes, err := p.compose(&src)
	p.nesting.depth--
	return p.substitute(nodes, options), err
}

func (p *Parser) nested(key string, context Node) (Source, bool) {
	if p.Nested == nil || context.Kind == Insert {
		return Source{}, false
	}
	if context.Text != "" {
		if src, ok := p.Nested(key + "_" + context.Text); ok {
			return src, true
		}
	}
	return p.Nested(key)
}

// substitute renames the arguments that options maps to an Insert, and fills in those that it maps to Text.
func (p *Parser) substitute(nodes []Node, options map[string]Node) []Node {
	if len(options) == 0 {
		return nodes
	}
	var s sequence
	for _, n := range nodes {
		if n.Kind == Choice {
			n.detail = n.choice().with(func(c []Node) []Node { return p.substitute(c, options) })
		}
		option, given := options[n.Text]
		value := String(option.Text)
		switch {
		case n.Kind == Text || !given:
			s.add(n)
		case option.Kind == Insert:
			n.Text = option.Text
			s.add(n)
		case n.Kind == Choice:
			index, _ := n.choice().choose(p.origin.locale, &value)
			s.add(n.choice().cases[index].Nodes...)
		default:
			text, _ := newMessage(body{origin: p.origin}).insert(nil, &n, &value)
			s.text(string(text))
		}
	}
	return s.done()
}
