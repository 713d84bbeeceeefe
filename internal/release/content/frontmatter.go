package content

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
)

// A setting is one entry of front matter.
type setting struct {
	key   string
	line  int // within the front matter; 0 if unknown
	value any
	text  string // the value as it was written, if it is a single one
}

// cutFrontMatter splits a file into its front matter, which is YAML between lines of "---" or TOML
// between lines of "+++", and its body. Its error is a *Problem.
func cutFrontMatter(text []byte) (matter frontMatter, body []byte, err error) {
	first, rest, _ := bytes.Cut(bytes.TrimLeft(text, " \t\n"), []byte("\n"))
	fence := string(bytes.TrimSpace(first))
	if fence != "---" && fence != "+++" {
		return matter, text, nil
	}
	opening := lineAt(text, len(text)-len(rest)) - 1
	size := 0
	for line := range bytes.Lines(rest) {
		if string(bytes.TrimRight(line, " \t\n")) == fence {
			if problem := matter.decode(fence, rest[:size]); problem != nil {
				problem.Line += opening
				return matter, nil, problem
			}
			return matter, rest[size+len(line):], nil
		}
		size += len(line)
	}
	return matter, nil, &Problem{Line: opening, Text: "the front matter is not closed with a line of " + fence}
}

func (m *frontMatter) decode(fence string, text []byte) *Problem {
	decode := decodeYAML
	if fence == "+++" {
		decode = decodeTOML
	}
	settings, problem := decode(text)
	if problem != nil {
		problem.Text = "front matter: " + problem.Text
		return problem
	}
	for i, s := range settings {
		for _, earlier := range settings[:min(i, maxCompared)] {
			if strings.EqualFold(earlier.key, s.key) {
				return &Problem{Line: s.line, Text: s.key + " is set twice"}
			}
		}
		if err := m.apply(s); err != nil {
			return &Problem{Line: s.line, Text: s.key + ": " + err.Error()}
		}
	}
	return nil
}

// maxCompared keeps the search for a repeated key linear.
const maxCompared = 100

var yamlPosition = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

func decodeYAML(text []byte) (settings []setting, _ *Problem) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		problem := &Problem{Line: 1, Text: err.Error()}
		if found := yamlPosition.FindStringSubmatch(problem.Text); found != nil {
			line, _ := strconv.Atoi(found[1])
			problem.Line, problem.Text = max(line, 1), problem.Text[len(found[0]):]
		}
		if strings.HasPrefix(problem.Text, "mapping values are not allowed") {
			problem.Text = "put a value that holds a colon in quotes"
		}
		return nil, problem
	}
	if len(document.Content) == 0 {
		return nil, nil
	}
	root := document.Content[0]
	if root.Kind != yaml.MappingNode {
		return nil, &Problem{Line: root.Line, Text: `write lines such as "title: Hello"`}
	}
	for i := 0; i < len(root.Content); i += 2 {
		key, node := root.Content[i], root.Content[i+1]
		s := setting{key: key.Value, line: key.Line, text: node.Value}
		if node.Kind == yaml.ScalarNode && node.Tag == "!!str" {
			s.value = node.Value // most values are text, and Decode is slow
		} else if err := node.Decode(&s.value); err != nil {
			return nil, &Problem{Line: key.Line, Text: strings.Join(strings.Fields(err.Error()), " ")}
		}
		if text, ok := s.value.(string); ok {
			s.text = text // an alias has its name as Value
		}
		settings = append(settings, s)
	}
	return settings, nil
}

func decodeTOML(text []byte) (settings []setting, _ *Problem) {
	var values map[string]any
	if err := toml.Unmarshal(text, &values); err != nil {
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			return nil, &Problem{Line: syntax.Position.Line, Text: syntax.Message}
		}
		return nil, &Problem{Text: err.Error()}
	}
	for key, value := range values {
		// A date without a zone is in UTC, as in YAML, and not in that of whichever server reads it.
		if t, ok := value.(time.Time); ok && strings.HasSuffix(t.Location().String(), "-local") {
			value = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.UTC)
		}
		settings = append(settings, setting{key: key, value: value, text: fmt.Sprint(value)})
	}
	return settings, nil
}

func (m *frontMatter) apply(s setting) (err error) {
	if s.value == nil {
		return nil
	}
	switch strings.ToLower(s.key) {
	case "title":
		m.title, err = s.single()
	case "description":
		m.description, err = s.single()
	case "author":
		m.author, err = s.single()
	case "view":
		m.view, err = s.single()
		m.view = strings.TrimSuffix(m.view, ".html")
	case "slug":
		if m.slug, err = s.single(); err == nil && m.slug != "" {
			err = checkPath(m.slug)
		}
	case "date":
		m.date, err = s.time()
	case "updated":
		m.updated, err = s.time()
	case "draft":
		if m.draft, err = strconv.ParseBool(s.text); err != nil {
			err = errors.New("write true or false")
		}
	default:
		if m.params == nil {
			m.params = map[string]any{}
		}
		m.params[s.key] = s.value
	}
	return err
}

func (s setting) single() (string, error) {
	switch s.value.(type) {
	case []any, map[string]any, map[any]any:
		return "", errors.New("write one text, in quotes if it starts with [ or {")
	}
	return strings.TrimSpace(s.text), nil
}

var timeLayouts = []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02 15:04:05 -0700"}

func (s setting) time() (time.Time, error) {
	if t, ok := s.value.(time.Time); ok {
		return t, nil
	}
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, s.text); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date such as 2027-03-08 or 2027-03-08T15:04:00+01:00", s.text)
}

// checkPath refuses what a route would read as something other than a fixed path.
func checkPath(path string) error {
	if path == "/" {
		return nil
	}
	for segment := range strings.SplitSeq(strings.Trim(path, "/"), "/") {
		if segment == "" || segment == "." || segment == ".." || segment[0] == ':' || strings.ContainsAny(segment, "*?#%\\\n") {
			return fmt.Errorf("%q cannot be part of an address", segment)
		}
	}
	return nil
}
