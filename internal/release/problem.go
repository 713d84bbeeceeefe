package release

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
	"go.yaml.in/yaml/v3"
)

const (
	severityError   = message.Error
	severityWarning = message.Warning
)

// A Problem is one finding about a site folder.
type Problem struct {
	Severity message.Severity `json:"severity"`
	Code     string           `json:"code"`
	File     string           `json:"file"`           // within the site's folder
	Line     int              `json:"line,omitempty"` // from 1
	Locale   string           `json:"locale,omitempty"`
	Context  string           `json:"context,omitempty"`
	Key      string           `json:"key,omitempty"`
	Text     string           `json:"text"`
}

// String has the form that editors link to its line.
func (p Problem) String() string {
	return fmt.Sprintf("%s: %s: %s [%s]", cmp.Or(p.place(), "."), p.Severity, p.Text, p.Code)
}

// Summary is the place and the text alone.
func (p Problem) Summary() string {
	if p.File == "" {
		return p.Text
	}
	return p.place() + ": " + p.Text
}

func (p Problem) place() string {
	if p.Line > 0 {
		return p.File + ":" + strconv.Itoa(p.Line)
	}
	return p.File
}

// Sorted orders problems, errors first and then by file and line, and drops repeats: a fault in a
// layout is found through every view that uses it.
func Sorted(problems []Problem) []Problem {
	slices.SortStableFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), strings.Compare(a.File, b.File), a.Line-b.Line)
	})
	seen := map[Problem]bool{}
	return slices.DeleteFunc(problems, func(p Problem) bool {
		repeated := seen[p]
		seen[p] = true
		return repeated
	})
}

// An Error says why a folder cannot be served.
type Error struct{ Problems []Problem }

// maxListed keeps an answer and a log line readable when a whole catalog has broken.
const maxListed = 20

func (e *Error) Error() string {
	var lines []string
	for _, p := range e.Problems[:min(len(e.Problems), maxListed)] {
		lines = append(lines, p.Summary())
	}
	if more := len(e.Problems) - maxListed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more, which weir check lists", more))
	}
	return strings.Join(lines, "\n")
}

func refusal(problems []Problem) error {
	if len(problems) == 0 {
		return nil
	}
	return &Error{Sorted(problems)}
}

// position matches the start of the errors that Weir's readers give: "file:line: " or "file: ".
var position = regexp.MustCompile(`^([^:]+\.\w+)(?::(\d+))?: (?:yaml: line (\d+): )?`)

// ProblemsOf turns an error into problems. Those that do not come from [Load] get the given code.
func ProblemsOf(code string, err error) []Problem {
	if refused, ok := errors.AsType[*Error](err); ok {
		return refused.Problems
	}
	return problemsOf("", code, err)
}

// problemsOf turns each of the errors joined in err into a problem. They name files within folder.
func problemsOf(folder, code string, err error) (problems []Problem) {
	if err == nil {
		return nil
	}
	for text := range strings.Lines(err.Error()) {
		problem := Problem{Severity: severityError, Code: code, File: folder, Text: strings.TrimSpace(text)}
		if found := position.FindStringSubmatch(text); found != nil {
			problem.File, problem.Text = path.Join(folder, found[1]), strings.TrimSpace(text[len(found[0]):])
			problem.Line, _ = strconv.Atoi(cmp.Or(found[2], found[3]))
		} else if len(problems) > 0 {
			problems[len(problems)-1].Text += " " + problem.Text
			continue
		}
		problems = append(problems, problem)
	}
	return problems
}

// MessageProblem returns a problem with one entry of a locale's catalog.
func MessageProblem(locale string, entry format.Entry, severity message.Severity, code, text string) Problem {
	if entry.Context != "" {
		text = fmt.Sprintf("%q (context %q): %s", entry.Key, entry.Context, text)
	} else if entry.Key != "" {
		text = fmt.Sprintf("%q: %s", entry.Key, text)
	}
	return Problem{
		Severity: severity, Code: code, File: path.Join(localesFolder, entry.File), Line: entry.Line,
		Locale: locale, Context: entry.Context, Key: entry.Key, Text: text,
	}
}

func catalogProblem(p format.Problem) Problem {
	severity, code := severityError, "broken-message"
	if p.Warning {
		severity, code = severityWarning, "ignored"
	} else if p.Key == "" {
		code = "unread-catalog"
	}
	return MessageProblem(p.Locale, format.Entry{Context: p.Context, Key: p.Key, File: p.File, Line: p.Line}, severity, code, p.Err.Error())
}

// settingLines returns the line of each setting in the folder's file, and of each key within one.
func settingLines(files fs.FS) map[[2]string]int {
	text, _ := fs.ReadFile(files, SettingsFile) // the settings may all come from elsewhere
	var settings map[string]yaml.Node
	_ = yaml.Unmarshal(text, &settings)
	lines := map[[2]string]int{}
	for name, node := range settings {
		lines[[2]string{name}] = node.Line
		for i := 0; i < len(node.Content); i += 2 {
			lines[[2]string{name, node.Content[i].Value}] = node.Content[i].Line
		}
	}
	return lines
}
