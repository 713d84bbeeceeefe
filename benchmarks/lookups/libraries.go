package main

import (
	"log"
	"runtime"
	"sync"
	"testing/fstest"

	goi18n "github.com/nicksnyder/go-i18n/v2/i18n"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/language"

	"github.com/weir/weir/benchmarks/internal/bigsite"
	"github.com/weir/weir/i18n"
)

var plain, interpolated, plural = bigsite.Key(20), bigsite.Key(21), bigsite.Key(22)

func loadWeir(files fstest.MapFS) lookups {
	catalog, err := i18n.New(i18n.Config{Files: files})
	if err != nil {
		log.Fatal(err)
	}
	table := catalog.Table("de")
	// The lookups hold the whole catalog, as go-i18n's localizer holds its bundle, so that memory compares fairly.
	return lookups{
		func() string { runtime.KeepAlive(catalog); return table.T(plain) },
		func() string { return table.T(interpolated, "name", "Ada") },
		func() string { return table.T(plural, "count", 3) },
	}
}

var goI18nDialect = bigsite.Dialect{
	Interpolation: func(text string) any { return text + ", {{.Name}}" },
	Plural: func(text string) any {
		return map[string]string{"one": text + ": {{.Count}} item", "other": text + ": {{.Count}} items"}
	},
}

// loadGoI18n sets go-i18n up at its best: files parsed on every core, and the localizer and its arguments made once.
func loadGoI18n(files fstest.MapFS) lookups {
	bundle := goi18n.NewBundle(language.English)
	var adding sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for name, file := range files {
		group.Go(func() error {
			parsed, err := goi18n.ParseMessageFileBytes(file.Data, name, nil)
			if err != nil {
				return err
			}
			adding.Lock()
			defer adding.Unlock()
			return bundle.AddMessages(parsed.Tag, parsed.Messages...)
		})
	}
	if err := group.Wait(); err != nil {
		log.Fatal(err)
	}
	localizer := goi18n.NewLocalizer(bundle, "de")
	lookup := func(config *goi18n.LocalizeConfig) func() string {
		return func() string { return localizer.MustLocalize(config) }
	}
	return lookups{
		lookup(&goi18n.LocalizeConfig{MessageID: plain}),
		lookup(&goi18n.LocalizeConfig{MessageID: interpolated, TemplateData: struct{ Name string }{"Ada"}}),
		lookup(&goi18n.LocalizeConfig{MessageID: plural, PluralCount: 3, TemplateData: struct{ Count int }{3}}),
	}
}
