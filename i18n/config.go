package i18n

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"golang.org/x/text/language"

	"github.com/weir/weir/cache"
)

// Config configures a [Catalog]. Zero means default.
type Config struct {
	// Files is the folder of catalog files. It may be nil if a Source has every message.
	Files fs.FS
	// Format names the dialect of the files, such as "i18next". Default: by extension, with JSON read as ICU.
	Format string
	// Default is the locale that the others are translated from, and fall back to. Default: "en".
	Default string
	// Locales are offered even if they have no file.
	Locales []string
	// Builtin is a folder of ICU files whose messages serve where Files has none. It adds no locale.
	Builtin fs.FS

	// Source supplies edits from your own system; Store keeps those made through the catalog. Set at most one.
	Source Source
	Store  Store
	// Lifetime is how long a locale's edits are used before they are read again. Default: one minute.
	Lifetime time.Duration
	// Redis shares edits and events between servers. Optional.
	Redis *cache.Redis
	// Server names this server in [Catalog.Servers]. Default: the host's name.
	Server string
	Logger *slog.Logger
}

func (c Config) resolve() (Config, error) {
	switch {
	case c.Source != nil && c.Store != nil:
		return c, errors.New("i18n: set Source or Store, not both")
	case c.Files == nil && c.Source == nil && c.Store == nil && c.Builtin == nil:
		return c, errors.New("i18n: Files is required")
	case c.Lifetime < 0:
		return c, errors.New("i18n: Lifetime is negative")
	}
	tag, err := language.Parse(cmp.Or(c.Default, "en"))
	if err != nil {
		return c, fmt.Errorf("i18n: Default %q: %w", c.Default, err)
	}
	c.Default = tag.String()
	locales := make([]string, len(c.Locales))
	for i, locale := range c.Locales {
		if tag, err = language.Parse(locale); err != nil {
			return c, fmt.Errorf("i18n: Locales: %q: %w", locale, err)
		}
		locales[i] = tag.String()
	}
	c.Locales = locales
	c.Logger = cmp.Or(c.Logger, slog.Default())
	return c, nil
}
