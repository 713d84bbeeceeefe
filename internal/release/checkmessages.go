package release

import (
	"fmt"
	"slices"

	"github.com/weir/weir/i18n/format"
	"github.com/weir/weir/i18n/message"
	"github.com/weir/weir/render/view"
)

// Uses returns every call in a view that shows a message by a constant key.
func (r *Release) Uses() (uses []view.Use) {
	if r.Views != nil {
		for _, v := range r.Views.Views() {
			uses = append(uses, v.Info().Uses...)
		}
	}
	return uses
}

// checkMessages holds each message to the default locale's.
func (r *Release) checkMessages() (problems []Problem) {
	for _, p := range r.Messages.Problems() {
		problems = append(problems, catalogProblem(p))
	}
	uses := map[[2]string][]view.Use{}
	for _, use := range r.Uses() {
		listed := [2]string{use.Context, r.Messages.Catalogs().ListedKey(use.Context, use.Key)}
		uses[listed] = append(uses[listed], use)
	}
	sources, broken := r.Messages.Table(r.Messages.Default()), r.brokenSources()
	check := func(locale string, entry format.Entry) {
		source, _ := sources.Peek(entry.Context, entry.Key)
		if source == nil && !broken[entry.Key] {
			problems = append(problems, MessageProblem(locale, entry, severityWarning, "no-source", r.Messages.Default()+" has no such message"))
		}
		for _, p := range message.ValidateFile(entry.Message, source) {
			if p.Severity == severityWarning {
				p = sharpen(p, uses[[2]string{entry.Context, entry.Key}])
			}
			problems = append(problems, MessageProblem(locale, entry, p.Severity, p.Code, p.Text))
		}
	}
	for _, locale := range r.Messages.Locales() {
		for entry := range r.Messages.Catalogs().Entries(locale) {
			check(locale, entry)
		}
	}
	return problems
}

// sharpen makes an error of an argument or tag that a translation adds, if a view would show the message wrongly for it.
func sharpen(problem message.Problem, uses []view.Use) message.Problem {
	for _, use := range uses {
		switch {
		case problem.Code == "unknown-argument" && !use.ComputedArgs && !slices.Contains(use.Args, problem.Name):
			problem.Text += fmt.Sprintf(", and views/%s:%d does not give it", use.File, use.Line)
		case problem.Code == "unknown-tag" && !use.Rich:
			problem.Text += fmt.Sprintf(", and views/%s:%d shows it as text: use rich", use.File, use.Line)
		default:
			continue
		}
		problem.Severity = severityError
		break
	}
	return problem
}
