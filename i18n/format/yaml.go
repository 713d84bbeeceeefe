package format

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

func readYAML(f *file) ([]*part, error) {
	root, err := parseYAML(f.data)
	if err != nil {
		return nil, err
	}
	return readTree(root, f, "")
}

var yamlPlace = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func parseYAML(data []byte) (*node, error) {
	text, err := decode(data, "")
	if err != nil {
		return nil, err
	}
	if err := checkBrackets(text); err != nil {
		return nil, err
	}
	var root node
	var c yamlConverter
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return &root, nil
		} else if err != nil {
			return nil, yamlError(err, text)
		}
		n, err := c.convert(document.Content[0], 0, false)
		if err != nil {
			return nil, err
		}
		root.kind, root.children = max(root.kind, n.kind), append(root.children, n.children...)
	}
}

// checkBrackets refuses absurd nesting before the library, which allows ten thousand levels, has built it all.
// It cannot tell brackets from text, so its bound is far above the real one.
func checkBrackets(text string) error {
	line, depth := 1, 0
	for i := range len(text) {
		switch text[i] {
		case '\n':
			line, depth = line+1, 0
		case ']', '}':
			depth--
		case '[', '{':
			if depth++; depth > 8*maxDepth {
				return &FileError{Line: line, Err: errDeep}
			}
		}
	}
	return nil
}

func yamlError(err error, text string) error {
	line, cause := 0, err.Error()
	if m := yamlPlace.FindStringSubmatch(cause); m != nil {
		line, _ = strconv.Atoi(m[1])
		cause = cause[len(m[0]):]
	}
	// The library's words for these two slips name neither, and its line may be the next one.
	lines := strings.SplitN(text, "\n", line+2)
	near := "\n" + strings.Join(lines[min(max(line-2, 0), len(lines)):min(line+1, len(lines))], "\n")
	if strings.Contains(near, "\n\t") {
		cause += "; indent with spaces, not tabs"
	} else if strings.Contains(near, ":\u00a0") {
		cause += "; a no-break space follows a colon"
	}
	return errorAt(line, "invalid YAML: %s", cause)
}

// yamlConverter takes scalars as they are written, so that the key "no" and the text "1.10" stay what they are.
type yamlConverter struct{ aliasBytes int }

// nodeCost is roughly the memory that a node takes beside its text.
const nodeCost = 64

func (c *yamlConverter) convert(y *yaml.Node, depth int, aliased bool) (n node, err error) {
	if aliased {
		c.aliasBytes += nodeCost + len(y.Value)
	}
	switch {
	case c.aliasBytes > maxAliasBytes:
		return n, errorAt(y.Line, "the file's aliases expand to more than %d MiB", maxAliasBytes>>20)
	case depth > maxDepth:
		return n, &FileError{Line: y.Line, Err: errDeep}
	}
	n.line = int32(y.Line)
	switch {
	case y.Kind == yaml.AliasNode:
		return c.convert(y.Alias, depth, true)
	case y.Kind == yaml.MappingNode:
		n.kind = object
		n.children, err = c.members(y, depth, aliased)
	case y.Kind == yaml.SequenceNode:
		n.kind, n.children = array, make([]node, len(y.Content))
		for i := 0; i < len(y.Content) && err == nil; i++ {
			n.children[i], err = c.convert(y.Content[i], depth+1, aliased)
		}
	case y.Tag == "!!null":
	case y.Style == 0 && len(y.Value) > 1 && y.Value[0] == ':':
		n.kind, n.text = symbol, y.Value
	default:
		n.kind, n.text = scalar, y.Value
	}
	return n, err
}

func (c *yamlConverter) members(y *yaml.Node, depth int, aliased bool) ([]node, error) {
	members := make([]node, 0, len(y.Content)/2)
	var merged []node
	for pair := range slices.Chunk(y.Content, 2) {
		key, err := c.convert(pair[0], depth+1, aliased)
		if err != nil {
			return nil, err
		}
		n, err := c.convert(pair[1], depth+1, aliased)
		switch {
		case err != nil:
			return nil, err
		case key.kind == object || key.kind == array, unquotedPlaceholder(pair[1]):
			return nil, errorAt(pair[0].Line, "invalid YAML: a message that starts with a brace must be in quotes")
		case pair[0].Tag == "!!merge" && n.kind == array:
			for _, each := range n.children {
				merged = append(merged, each.children...)
			}
		case pair[0].Tag == "!!merge":
			merged = append(merged, n.children...)
		default:
			if n.key, n.line = key.text, key.line; key.kind == null {
				n.key = pair[0].Value
			} else if key.kind == symbol {
				n.key = key.text[1:]
			}
			members = append(members, n)
		}
	}
	return merge(members, merged), nil
}

// unquotedPlaceholder finds `key: {name}`, which YAML takes for a mapping with an empty value.
func unquotedPlaceholder(y *yaml.Node) bool {
	return y.Kind == yaml.MappingNode && y.Style == yaml.FlowStyle && len(y.Content) > 0 &&
		y.Content[1].Tag == "!!null" && y.Content[1].Value == ""
}

// merge adds what "<<" brought in, unless its key is taken.
func merge(members, merged []node) []node {
	if merged == nil {
		return members
	}
	taken := map[string]bool{}
	for _, n := range members {
		taken[n.key] = true
	}
	for _, n := range merged {
		if !taken[n.key] {
			taken[n.key], members = true, append(members, n)
		}
	}
	return members
}
