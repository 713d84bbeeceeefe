package app

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/internal/release"
	"github.com/weir/weir/internal/web/address"
	"golang.org/x/text/language"
)

// reloadable names the settings that a reload takes from weir.yaml. The others need a new start.
var reloadable = []string{"slugs", "redirects", "bare-default"}

// releaseSettings reads weir.yaml again. What Go code, a flag or a variable has given stays.
func (s *Site) releaseSettings() (release.Settings, error) {
	cfg, now := s.cfg, &Config{Files: s.cfg.Files}
	if err := now.applyFile(); err != nil {
		return release.Settings{}, err
	}
	for _, setting := range settings {
		was, is := setting.value(cfg.inFile).Interface(), setting.value(now)
		switch {
		case cfg.given[setting.Name] || reflect.DeepEqual(was, is.Interface()):
		case !slices.Contains(reloadable, setting.Name):
			s.log.Warn("a setting has changed in weir.yaml, and takes effect at the next start", "setting", setting.Name)
		case reflect.DeepEqual(was, setting.value(&cfg).Interface()):
			setting.value(&cfg).Set(is)
		}
	}
	if cfg.Dev {
		cfg.Domains = nil // or the switcher would lead to the live site
	}
	return release.Settings{
		DefaultLocale: cfg.DefaultLocale, Format: cfg.Format, MarkdownHTML: cfg.MarkdownHTML,
		Settings: address.Settings{
			PublicURL: cfg.PublicURL, Domains: cfg.Domains, BareDefault: cfg.BareDefault, Slugs: cfg.Slugs, Redirects: cfg.Redirects,
		},
	}, nil
}

// checkText refuses a value that is not of the form that the setting takes.
func (s Setting) checkText(text string) (err error) {
	switch {
	case text == "":
	case s.Name == "public-url":
		_, err = address.ParseOrigin(text)
	case s.Name == "default-locale":
		if _, err = language.Parse(text); err != nil {
			err = errors.New("must be a language tag such as de or pt-BR")
		}
	}
	if err != nil {
		return fmt.Errorf("%s: %q %w", s.Name, text, err)
	}
	return nil
}
