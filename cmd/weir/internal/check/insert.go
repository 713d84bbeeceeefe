package check

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// quote writes a string as JSON does, which YAML, TOML and PO also read.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return strings.TrimSuffix(quoted.String(), "\n")
}

func insertPO(text string, n name, value string) (string, error) {
	text = strings.TrimRight(text, "\n") + "\n\n"
	if n.context != "" {
		text += "msgctxt " + quote(n.context) + "\n"
	}
	return text + "msgid " + quote(n.key) + "\nmsgstr " + quote(value) + "\n", nil
}

// insertTOML appends a table, the one thing that means the same after any other line.
func insertTOML(text string, n name, value string) (string, error) {
	if n.context != "" {
		return "", errNoContexts
	}
	return fmt.Sprintf("%s\n\n[%s]\nother = %s\n", strings.TrimRight(text, "\n"), quote(n.key), quote(value)), nil
}

// insertXLIFF adds a unit to the last file element: in its body in version 1.2, and directly in 2.0.
func insertXLIFF(text string, n name, value string) (string, error) {
	if n.context != "" {
		return "", errNoContexts
	}
	end, unit := strings.LastIndex(text, "</body>"), `<trans-unit id="%s" resname="%[1]s"><source>%[1]s</source><target>%s</target></trans-unit>`
	if end < 0 {
		end, unit = strings.LastIndex(text, "</file>"), `<unit id="%s" name="%[1]s"><segment><source>%[1]s</source><target>%s</target></segment></unit>`
	}
	if end < 0 {
		return "", errors.New("the file has no place for a unit")
	}
	before := strings.TrimRight(text[:end], " \t\n")
	lastLine := before[strings.LastIndexByte(before, '\n')+1:]
	indent := lastLine[:len(lastLine)-len(strings.TrimLeft(lastLine, " \t"))]
	return before + "\n" + indent + fmt.Sprintf(unit, html.EscapeString(n.key), html.EscapeString(value)) + text[len(before):], nil
}

// A group is a JSON object or a YAML mapping in a file's text.
type group struct {
	keys   []string
	groups map[string]*group
	first  int // where its first key starts
	end    int // where its last value ends
}

// place returns the deepest group that key belongs in, and what is left of the key: in parts
// if the file nests its keys, else whole.
func (g *group) place(key string) (*group, []string) {
	nested := len(g.groups) > 0 && !slices.ContainsFunc(g.keys, func(k string) bool { return strings.Contains(k, ".") })
	for {
		head, rest, more := strings.Cut(key, ".")
		if !more || g.groups[head] == nil {
			parts := strings.Split(key, ".")
			if !nested || slices.Contains(g.keys, head) || slices.Contains(parts, "") || strings.Contains(key, " ") {
				parts = []string{key}
			}
			return g, parts
		}
		g, key = g.groups[head], rest
	}
}

// indent returns the white space before a group's first key, and whether that key starts its line.
func (g *group) indent(text string) (string, bool) {
	before := text[strings.LastIndexByte(text[:g.first], '\n')+1 : g.first]
	return before, strings.TrimSpace(before) == ""
}

func insertJSON(text string, n name, value string) (string, error) {
	if n.context != "" {
		return "", errNoContexts
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	root, err := readJSON(decoder, text)
	if err != nil || root == nil {
		return "", errors.Join(err, errors.New("the file is not a JSON object"))
	}
	if len(root.keys) == 0 {
		return fmt.Sprintf("{\n  %s: %s\n}\n", quote(n.key), quote(value)), nil
	}
	g, parts := root.place(n.key)
	step, _ := root.indent(text)
	indent, ownLine := g.indent(text)
	line := func(depth int) string {
		if !ownLine {
			return ""
		}
		return "\n" + indent + strings.Repeat(step, depth)
	}
	member := quote(value)
	for depth, part := range slices.Backward(parts) {
		member = line(depth) + quote(part) + ": " + member
		if depth > 0 {
			member = "{" + member + line(depth-1) + "}"
		}
	}
	if len(g.keys) > 0 {
		member = "," + member
	}
	return text[:g.end] + member + text[g.end:], nil
}

// readJSON reads the next value, and returns its group if it is an object.
func readJSON(decoder *json.Decoder, text string) (*group, error) {
	if !strings.HasPrefix(strings.TrimLeft(text[decoder.InputOffset():], ": \t\n"), "{") {
		return nil, decoder.Decode(new(json.RawMessage))
	}
	if _, err := decoder.Token(); err != nil {
		return nil, err
	}
	g := &group{groups: map[string]*group{}, end: int(decoder.InputOffset())}
	g.first = len(text) - len(strings.TrimLeft(text[g.end:], " \t\n"))
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return nil, err
		}
		child, err := readJSON(decoder, text)
		if err != nil {
			return nil, err
		}
		key, _ := token.(string)
		g.add(key, child)
		g.end = int(decoder.InputOffset())
	}
	_, err := decoder.Token()
	return g, err
}

func (g *group) add(key string, child *group) {
	g.keys = append(g.keys, key)
	// ARB keeps its notes in objects named "@key", in a flat file.
	if child != nil && !strings.HasPrefix(key, "@") {
		g.groups[key] = child
	}
}

// plainKey matches what YAML needs no quotes for.
var plainKey = regexp.MustCompile(`^[\pL_][\pL\d_.-]*$`)

func insertYAML(text string, n name, value, locale string) (string, error) {
	if n.context != "" {
		return "", errNoContexts
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return "", err
	}
	text = strings.TrimSuffix(text, "\n") + "\n"
	root := readYAML(document.Content[0], text, lineStarts(text))
	if root == nil {
		return "", errors.New("the file is not a block mapping")
	}
	if len(root.keys) == 1 && strings.EqualFold(strings.ReplaceAll(root.keys[0], "_", "-"), locale) && root.groups[root.keys[0]] != nil {
		root = root.groups[root.keys[0]]
	}
	g, parts := root.place(n.key)
	indent, _ := g.indent(text)
	lines := make([]string, len(parts))
	for depth, part := range parts {
		if !plainKey.MatchString(part) {
			part = quote(part)
		}
		lines[depth] = indent + strings.Repeat("  ", depth) + part + ":"
	}
	return text[:g.end] + strings.Join(lines, "\n") + " " + quote(value) + "\n" + text[g.end:], nil
}

func lineStarts(text string) []int {
	starts := []int{0}
	for line := range strings.Lines(text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return starts
}

// readYAML returns the group of a block mapping, which ends before the first line that is indented less.
func readYAML(node *yaml.Node, text string, starts []int) *group {
	if node.Kind != yaml.MappingNode || node.Style&yaml.FlowStyle != 0 {
		return nil
	}
	first, last := node.Content[0], node.Content[len(node.Content)-2]
	g := &group{groups: map[string]*group{}, first: starts[first.Line-1] + first.Column - 1}
	for pair := range slices.Chunk(node.Content, 2) {
		g.add(pair[0].Value, readYAML(pair[1], text, starts))
	}
	for i := last.Line; i < len(starts); i++ {
		line := text[starts[i-1]:starts[i]]
		if strings.TrimSpace(line) == "" {
			continue
		}
		if len(line)-len(strings.TrimLeft(line, " ")) < first.Column-1 {
			break
		}
		g.end = starts[i]
	}
	return g
}
