package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/i18n"
)

// A Problem is a mismatch between a view and the messages or assets that it names.
type Problem struct {
	File string
	Line int
	Key  string // empty for an asset
	Text string
}

func (p Problem) Error() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Text) }

// Check lists, by file and line, the keys that the table lacks, the arguments
// and tags that its messages need and views do not give, and missing assets.
func (s *Set) Check(table *i18n.Table) []Problem {
	var problems []Problem
	for _, v := range s.views {
		for _, use := range v.info.Uses {
			for _, text := range use.mismatches(table) {
				problems = append(problems, Problem{use.File, use.Line, use.Key, fmt.Sprintf("message %q %s", use.Key, text)})
			}
		}
		for _, asset := range v.assets {
			if _, err := s.site.Asset(asset.path); err != nil {
				file, line := position(asset.at)
				problems = append(problems, Problem{File: file, Line: line, Text: fmt.Sprintf("asset %q: %v", asset.path, err)})
			}
		}
	}
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Text, b.Text))
	})
	return slices.Compact(problems)
}

func (u Use) mismatches(table *i18n.Table) (found []string) {
	context, computed := u.Context, false
	if context == "" && table.TakesContextArgument() {
		context = u.contextArg
		computed = context == "" && (u.ComputedArgs || slices.Contains(u.Args, contextArg))
	}
	m, _ := table.Peek(context, u.Key)
	if m == nil && computed {
		return nil // the key may exist only with its contexts
	}
	if m == nil {
		return []string{"does not exist"}
	}
	if u.ComputedArgs {
		return nil
	}
	given := "none is given"
	if names := slices.Concat(u.Args, u.tags); len(names) > 0 {
		given = "the view gives " + strings.Join(names, ", ")
	}
	for _, arg := range m.Args() {
		if root, _, _ := strings.Cut(arg.Name, "."); !arg.Optional && !slices.Contains(u.Args, arg.Name) && !slices.Contains(u.Args, root) {
			found = append(found, fmt.Sprintf("needs the argument %q, but %s", arg.Name, given))
		}
	}
	for _, name := range m.Tags() {
		if _, bare := bareTag(name); !u.Rich {
			found = append(found, fmt.Sprintf("has the tag <%s>, which shows as text unless the view uses rich", name))
		} else if !bare && !slices.Contains(u.tags, name) && !slices.Contains(u.Args, name) {
			found = append(found, fmt.Sprintf("needs the tag <%s>, but %s", name, given))
		}
	}
	return found
}
