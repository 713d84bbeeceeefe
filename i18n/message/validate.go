package message

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/weir/weir/i18n/cldr"
)

// Severity tells whether a [Problem] makes a translation unusable.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Problem is a fault in a message that parses.
type Problem struct {
	Severity Severity `json:"severity"`
	// Code names the kind of fault, such as "unknown-argument".
	Code string `json:"code"`
	Text string `json:"text"`
	// Name is the argument, tag or form concerned.
	Name string `json:"name,omitempty"`
	// Offset counts characters into the message's ICU text. It is -1 if the fault has no place.
	Offset int `json:"offset"`
}

func (p Problem) Error() string { return p.Text }

// ValidateEdit lists a translation's own faults and, unless source is nil, where it does not fit the source message.
// It only warns of the arguments and tags that it keeps from file, the message that it replaces, which may be nil.
func ValidateEdit(edit, source, file *Message) []Problem {
	v := validator{message: edit, source: source}
	if file != nil {
		v.usualArg = func(arg Arg) bool { _, ok := findArg(file, arg.Name); return ok }
		v.usualTag = func(name string) bool { return slices.Contains(file.Tags(), name) }
	}
	return v.run()
}

// railsArguments are given to every validation message, whether its source uses them or not.
var railsArguments = []string{"attribute", "model", "value", countArg}

// ValidateFile is [ValidateEdit] for a catalog file's message. It only warns of what real catalogs do on purpose: a count that
// just picks a form, an argument that Rails always gives, a [BareTag], and a blank text such as a digit separator.
func ValidateFile(translation, source *Message) []Problem {
	v := validator{message: translation, source: source, usualTag: BareTag}
	v.usualArg = func(arg Arg) bool {
		return arg.Name == countArg && !translation.shows(countArg) || translation.Syntax() == Rails && slices.Contains(railsArguments, arg.Name)
	}
	_, v.usualBlank = translation.Constant()
	return v.run()
}

func (v *validator) run() []Problem {
	v.icu = v.message.ICU()
	if v.source != nil {
		v.compareArguments()
		v.compareTags()
		if strings.TrimSpace(v.icu) == "" && strings.TrimSpace(v.source.ICU()) != "" {
			v.report(errorUnless(v.usualBlank), "blank-form", "", "", "the message is blank")
		}
	}
	v.quotedArguments()
	v.inspect(v.message.Nodes())
	return v.problems
}

type validator struct {
	message, source *Message
	icu             string
	problems        []Problem

	// What is usual is only warned of, though the source lacks it. The functions may be nil.
	usualArg   func(Arg) bool
	usualTag   func(name string) bool
	usualBlank bool
}

func errorUnless(usual bool) Severity {
	if usual {
		return Warning
	}
	return Error
}

// ownCount reports a plural's count in the formats that let each language decide whether a message has forms.
func (v *validator) ownCount(arg Arg) bool {
	return arg.Name == countArg && arg.Kind == ArgPlural && slices.Contains([]Syntax{Rails, I18next, GoI18n}, v.source.Syntax())
}

// report adds a problem, once for each code and name, at the first match of the pattern where, in which NAME stands for name.
func (v *validator) report(severity Severity, code, name, where, format string, args ...any) {
	if slices.ContainsFunc(v.problems, func(p Problem) bool { return p.Code == code && p.Name == name }) {
		return
	}
	p := Problem{Severity: severity, Code: code, Name: name, Text: fmt.Sprintf(format, args...), Offset: -1}
	if where != "" {
		if at := regexp.MustCompile(strings.ReplaceAll(where, "NAME", regexp.QuoteMeta(name))).FindStringIndex(v.icu); at != nil {
			p.Offset = utf8.RuneCountInString(v.icu[:at[0]])
		}
	}
	v.problems = append(v.problems, p)
}

const (
	atArgument = `\{\s*NAME\s*[,}]`
	atCase     = `\bNAME\s*\{`
	atTag      = `</?NAME[\s/>]`
)

func findArg(m *Message, name string) (Arg, bool) {
	i := slices.IndexFunc(m.Args(), func(a Arg) bool { return a.Name == name })
	if i < 0 {
		return Arg{}, false
	}
	return m.Args()[i], true
}

func (v *validator) compareArguments() {
	for _, arg := range v.message.Args() {
		switch want, ok := findArg(v.source, arg.Name); {
		case !ok && !arg.Optional:
			usual := v.ownCount(arg) || v.usualArg != nil && v.usualArg(arg)
			v.report(errorUnless(usual), "unknown-argument", arg.Name, atArgument, "the source message has no argument {%s}", arg.Name)
		case ok && clash(arg.Kind, want.Kind):
			v.report(Error, "argument-type", arg.Name, atArgument, "{%s} is used as a %s, but the source message has a %s", arg.Name, arg.Kind, want.Kind)
		}
	}
	for _, want := range v.source.Args() {
		if _, ok := findArg(v.message, want.Name); ok || !v.source.shows(want.Name) {
			continue
		}
		if strings.Contains(v.icu, "'") && regexp.MustCompile(`'[^']*\{\s*`+regexp.QuoteMeta(want.Name)+`\s*[,}]`).MatchString(v.icu) {
			v.quoted(want.Name)
		} else {
			v.report(Warning, "missing-argument", want.Name, "", "the argument {%s} of the source message is not used", want.Name)
		}
	}
}

// clash reports whether no value could suit both uses.
func clash(a, b ArgKind) bool {
	return a != b && min(a, b) >= ArgNumber && max(a, b) > ArgPlural
}

// shows reports whether the argument's value appears in the text. One that only picks a form may be needless in another language.
func (m *Message) shows(name string) (found bool) {
	walk(m.Nodes(), func(n *Node) { found = found || n.Kind == Insert && n.Text == name })
	return found
}

var elision = regexp.MustCompile(`\pL'\{\s*(` + namePattern + `)\s*[,}]`)

// quotedArguments finds l'{thing}, where ICU takes the apostrophe for the start of quoting.
func (v *validator) quotedArguments() {
	if !strings.Contains(v.icu, "'{") {
		return // the expression would be most of the time that a validation takes
	}
	for _, m := range elision.FindAllStringSubmatch(v.icu, maxArgs) {
		if v.hasText("{" + m[1]) {
			v.quoted(m[1])
		}
	}
}

func (v *validator) quoted(name string) {
	v.report(Warning, "quoted-argument", name, `'[^']*`+atArgument,
		"an apostrophe turns {%s} into plain text: write '' or ’ instead", name)
}

func (v *validator) hasText(text string) (found bool) {
	walk(v.message.Nodes(), func(n *Node) { found = found || n.Kind == Text && strings.Contains(n.Text, text) })
	return found
}

func (v *validator) compareTags() {
	for _, name := range v.message.Tags() {
		if !slices.Contains(v.source.Tags(), name) {
			v.report(errorUnless(v.usualTag != nil && v.usualTag(name)), "unknown-tag", name, atTag, "the source message has no tag <%s>", name)
		}
	}
	for _, name := range v.source.Tags() {
		switch {
		case v.hasText("<"+name+">") || v.hasText("<"+name+" ") || v.hasText("</"+name+">"):
			v.report(Error, "broken-tag", name, atTag, "<%s> and </%s> do not pair up", name, name)
		case !slices.Contains(v.message.Tags(), name):
			v.report(Warning, "missing-tag", name, "", "the tag <%s> of the source message is not used", name)
		}
	}
}

func (v *validator) inspect(nodes []Node) {
	for i := range nodes {
		n := &nodes[i]
		if n.Kind == Tag && strings.Trim(printICU(n.tag().attributes), "/ \t\r\n") != "" {
			v.report(Warning, "attributes", n.Text, `<NAME\s`, "the attributes of <%s> are dropped in pages: the view supplies them", n.Text)
		}
		if n.Kind == Choice && n.choice().counts() {
			v.blankForms(n, i > 0 && endsInLetter(&nodes[i-1]))
			v.forms(n)
		}
		v.inspect(n.Children())
		for _, c := range n.Cases() {
			v.inspect(c.Nodes)
		}
	}
}

func endsInLetter(n *Node) bool {
	last, _ := utf8.DecodeLastRuneInString(n.Text)
	return n.Kind == Text && unicode.IsLetter(last)
}

func blank(c Case) bool {
	return len(c.Nodes) == 0 || len(c.Nodes) == 1 && c.Nodes[0].Kind == Text && strings.TrimSpace(c.Nodes[0].Text) == ""
}

// blankForms allows a blank in a word's ending, for an exact number, and where the source has one too.
func (v *validator) blankForms(n *Node, suffix bool) {
	for _, c := range n.Cases() {
		if blank(c) && !suffix && c.Selector[0] != '=' && !v.blankInSource(n.Text) {
			v.report(Error, "blank-form", c.Selector, `NAME\s*\{\s*\}`, "the form %q of {%s} is blank", c.Selector, n.Text)
		}
	}
}

func (v *validator) blankInSource(name string) (found bool) {
	if v.source != nil {
		walk(v.source.Nodes(), func(n *Node) {
			found = found || n.Text == name && slices.ContainsFunc(n.Cases(), func(c Case) bool { return blank(c) && c.Selector[0] != '=' })
		})
	}
	return found
}

func (v *validator) forms(n *Node) {
	c, locale := n.choice(), v.message.origin.locale
	if c.rule != nil {
		return
	}
	samples := locale.CardinalForms()
	if c.keyword == keywordOrdinal {
		samples = locale.OrdinalForms()
	}
	for _, s := range samples {
		if name := s.Form.String(); common(s) && c.find(name, -1) < 0 && !c.covers(s.Numbers) {
			v.report(Warning, "missing-form", name, "", "{%s} lacks the form %q, which %s uses for %s", n.Text, name, v.message.Locale(), s.Numbers[0])
		}
	}
	for _, each := range c.cases {
		if form, ok := cldr.ParseForm(each.Selector); ok && !hasForm(samples, form) {
			v.report(Warning, "unused-form", each.Selector, atCase, "%s never uses the form %q", v.message.Locale(), each.Selector)
		} else if !ok && each.Selector[0] != '=' {
			v.report(Error, "unknown-form", each.Selector, atCase, "%q is not a plural form: use zero, one, two, few, many, other or =N", each.Selector)
		}
	}
}

// covers reports whether each of the numbers has an exact case, as "=1" does for English "one".
func (c *choice) covers(numbers []cldr.Number) bool {
	for _, n := range numbers {
		if !slices.ContainsFunc(c.exact, func(e exactCase) bool { return e.number.Sub(c.offset).Equal(n) }) {
			return false
		}
	}
	return true
}
