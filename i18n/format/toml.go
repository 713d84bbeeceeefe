package format

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

// readTOML reads go-i18n, the only library of ours that uses TOML, unless the setting asks for another.
func readTOML(f *file) ([]*part, error) {
	text, err := decode(f.data, "")
	if err != nil {
		return nil, err
	}
	text = lineFeeds.Replace(text)
	lines, err := tomlKeyLines(text)
	if err != nil {
		return nil, err
	}
	var document map[string]any
	meta, err := toml.Decode(text, &document)
	if e, ok := errors.AsType[toml.ParseError](err); ok {
		return nil, errorAt(e.Position.Line, "invalid TOML: %s", e.Message)
	} else if err != nil {
		return nil, err
	}
	lineOf := map[string]int32{}
	for i, key := range meta.Keys() {
		if i < len(lines) {
			lineOf["\x00"+strings.Join(key, "\x00")] = lines[i]
		}
	}
	root := tomlNode(document, "", lineOf)
	return readTree(&root, f, GoI18n)
}

func tomlNode(value any, path string, lineOf map[string]int32) node {
	n := node{line: lineOf[path], kind: array}
	switch value := value.(type) {
	case map[string]any:
		n.kind = object
		for key, member := range value {
			child := tomlNode(member, path+"\x00"+key, lineOf)
			child.key = key
			n.children = append(n.children, child)
		}
		slices.SortFunc(n.children, func(a, b node) int { return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.key, b.key)) })
		if n.line == 0 && len(n.children) > 0 {
			n.line = n.children[0].line
		}
	case []map[string]any:
		for _, item := range value {
			n.children = append(n.children, tomlNode(item, path, lineOf))
		}
	case []any:
		for _, item := range value {
			n.children = append(n.children, tomlNode(item, path, lineOf))
		}
	default:
		n.kind, n.text = scalar, fmt.Sprint(value)
	}
	return n
}

// tomlKeyLines returns the line of each table header and assignment, which the library does not tell.
// It also refuses deep nesting and long table names, on which the library's time grows with the square.
func tomlKeyLines(text string) (lines []int32, err error) {
	line, depth, dots, inValue, start := int32(1), 0, 0, false, 0
	for i := 0; i < len(text); i++ {
		switch c := text[i]; c {
		case '\n':
			line++
			inValue = inValue && depth > 0
			dots = 0
		case '#':
			comment, _, _ := strings.Cut(text[i:], "\n")
			i += len(comment) - 1
		case '"', '\'':
			length := tomlStringLength(text[i:])
			line += int32(strings.Count(text[i:i+length], "\n"))
			i += length - 1
		case '=':
			lines, inValue, dots = append(lines, line), true, 0
		case '.':
			dots++
		case ',':
			dots = 0
		case '[', '{':
			if depth++; depth == 1 && !inValue {
				lines, start = append(lines, line), i
			}
		case ']', '}':
			if depth--; !inValue && i-start > maxPrefix {
				return nil, errorAt(int(line), "the table's name is longer than %d bytes", maxPrefix)
			}
		}
		if depth+dots > maxDepth {
			return nil, &FileError{Line: int(line), Err: errDeep}
		}
	}
	return lines, nil
}

func tomlStringLength(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quote[0] == '"':
			i++
		case text[i] == '\n' && len(quote) == 1:
			return i
		case strings.HasPrefix(text[i:], quote) && len(quote) == 1:
			return i + 1
		case strings.HasPrefix(text[i:], quote):
			return len(text) - len(strings.TrimLeft(text[i:], quote[:1])) // the text itself may end in quotes
		}
	}
	return len(text)
}
