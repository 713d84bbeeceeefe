package release

import "slices"

// A reload refuses what the running site has and the new folder has lost, if that looks like an
// accident. A start has nothing to compare with, and takes the folder as it is.

// lostParts refuses a folder that lacks a part which the running site has. That is what a deploy or
// a network mount looks like for a moment, and serving it would turn every page into a 404.
func (r *Release) lostParts(previous *Release) []Problem {
	for _, name := range partNames {
		now, exists := r.parts[name]
		if previous.parts[name].files == 0 || r.config.Dev {
			continue
		}
		text := "has gone"
		if essential := name == localesFolder || name == viewsFolder || name == viewsFolder+"/pages"; exists && now.files == 0 && essential {
			text = "is empty"
		} else if exists {
			continue
		}
		return []Problem{lostPart(name, text)}
	}
	return nil
}

func lostPart(name, text string) Problem {
	return Problem{Severity: severityError, Code: "lost-part", File: name, Text: text + "; if that is meant, restart the server"}
}

// lostMessages refuses the messages that visitors read today and that no longer parse. Those that
// never did only fall back, since large catalogs often have a few.
func (r *Release) lostMessages(previous *Release) (problems []Problem) {
	if previous.Messages == nil || r.config.Dev {
		return nil
	}
	if source := r.Messages.Default(); previous.Messages.Table(source).TranslatesAny() && !r.Messages.Table(source).TranslatesAny() {
		problems = append(problems, lostPart(localesFolder, "has no message in the default locale, "+source))
	}
	type identity struct{ locale, context, key string }
	known := map[identity]bool{}
	for _, p := range previous.Messages.Problems() {
		known[identity{p.Locale, p.Context, p.Key}] = !p.Warning
	}
	for _, p := range r.Messages.Problems() {
		_, offered := previous.Messages.Offered(p.Locale)
		if !p.Warning && offered && !known[identity{p.Locale, p.Context, p.Key}] && previous.Messages.Table(p.Locale).Translates(p.Context, p.Key) {
			problems = append(problems, catalogProblem(p))
		}
	}
	return problems
}

// lostAssets refuses the views that name a static file which is not there, since each of their pages would fail.
func (r *Release) lostAssets(previous *Release) []Problem {
	if previous.Views == nil || r.config.Dev {
		return nil
	}
	return slices.DeleteFunc(r.Warnings(), func(p Problem) bool {
		return p.Code != "view-asset" || slices.ContainsFunc(previous.warnings(), func(known Problem) bool { return known.Text == p.Text })
	})
}
