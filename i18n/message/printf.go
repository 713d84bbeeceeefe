package message

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// verbPattern matches a C conversion after its percent sign and argument name: flags and width, precision, letter.
// The space flag is left out, because "100% sure" is far more common.
const verbPattern = `([-+0#]{0,4}\d{0,2})(?:\.(\d{1,2}))?(?:hh|ll|[hlLzjt])?([diufFeEgGxXosrv@])`

var wholeVerb = regexp.MustCompile(`^%` + verbPattern + `$`)

// verb is a printf conversion.
type verb struct {
	letter    byte
	padded    bool
	quotes    bool // Python's %r
	precision int
	format    string // for package fmt
}

func parseVerb(text string) (verb, bool) {
	m := wholeVerb.FindStringSubmatch(text)
	if m == nil {
		return verb{}, false
	}
	flags, precision := m[1], m[2]
	v := verb{letter: m[3][0], padded: flags != "", quotes: m[3] == "r"}
	switch v.letter {
	case 'i', 'u':
		v.letter = 'd'
	case 'r', 'v', '@':
		v.letter = 's'
	}
	if precision == "" && v.float() {
		precision = "6"
	}
	if precision != "" {
		v.precision, _ = strconv.Atoi(precision)
		flags += "." + precision
	}
	v.format = "%" + flags + string(v.letter)
	return v, true
}

func (v verb) float() bool { return strings.IndexByte("fFeEgG", v.letter) >= 0 }

func (v verb) append(dst []byte, value *Value) ([]byte, bool) {
	if v.quotes {
		return fmt.Appendf(dst, v.format, pythonRepr(value)), true
	}
	if v.letter == 's' {
		return fmt.Appendf(dst, v.format, value.Append(nil)), true
	}
	n, ok := value.number()
	switch {
	case !ok:
		return dst, false
	case v.letter == 'f' && !v.padded:
		return strconv.AppendFloat(dst, n.Float64(), 'f', v.precision, 64), true
	case v.float():
		return fmt.Appendf(dst, v.format, n.Float64()), true
	}
	whole, ok := n.Int64()
	if !ok {
		whole = int64(n.Float64())
	}
	return fmt.Appendf(dst, v.format, whole), true
}

// pythonRepr writes a value as Python's repr does, which puts text in quotes.
func pythonRepr(v *Value) string {
	switch {
	case v.kind == isBool && v.truthy():
		return "True"
	case v.kind == isBool:
		return "False"
	case v.kind == isList:
		items := make([]string, len(v.list))
		for i, item := range v.list {
			items[i] = pythonRepr(new(String(item)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case v.kind != isString:
		return string(v.Append(nil))
	}
	quoted := strconv.Quote(v.text)
	if strings.Contains(v.text, "'") && !strings.Contains(v.text, `"`) {
		return quoted
	}
	return "'" + singleQuoted.Replace(quoted[1:len(quoted)-1]) + "'"
}

var singleQuoted = strings.NewReplacer(`\\`, `\\`, `\"`, `"`, `'`, `\'`)

// printf returns the Insert for an argument and its conversion. A bare %s or %d is a plain argument.
func (p *Parser) printf(name, conversion string) (Node, error) {
	n := Node{Kind: Insert, Text: name}
	if len(conversion) == 2 && strings.IndexByte("sdiuv@", conversion[1]) >= 0 {
		return n, nil
	}
	var err error
	n.detail, err = p.style("printf", conversion)
	return n, err
}
