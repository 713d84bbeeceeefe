package view

import (
	"html/template"
	"io/fs"
	"log/slog"
	"strings"

	"github.com/weir/weir/internal/metrics"
)

// Config says where views are and what they can call. Every field is optional.
type Config struct {
	// Files is the views folder. Every .html file in it is a view, named by its path without the extension,
	// and so is every .txt and .xml file, named by its whole path.
	// For an embed.FS, use [fs.Sub] to leave the folder's own name out.
	Files fs.FS
	// Builtin holds views that stand in for those that Files lacks.
	Builtin fs.FS
	// Funcs are added to the view functions, and must be safe for concurrent use. See also [Pure].
	Funcs template.FuncMap
	// Site backs url and asset. The default gives /{locale}{path} and /static/{path}.
	Site Site
	// Previous is the Set that this one replaces, and must have had the same Funcs. What it parsed, escaped and
	// compiled is used again wherever files, messages and addresses are unchanged. It stays usable, and is not kept alive.
	Previous *Set
	// MaxCompiled bounds the bytes of the programs that are specialized for one locale. The default is 32 MiB,
	// or a sixteenth of the process's memory limit if that is less.
	// Views past it run a slower program that all locales share.
	MaxCompiled int64
	// Logger is told which views cannot be compiled. The default is slog.Default().
	Logger *slog.Logger
}

// A Site knows a site's addresses. Its answers must not change while a Set uses it, since they are folded into views.
//
// A Site that is served under a path also has a method Base(locale string) string, whose result starts each asset's address.
type Site interface {
	// AppendURL appends the address of a page in a locale. path is percent-encoded and may have a
	// query. It must not be kept, since its memory is reused.
	AppendURL(dst []byte, locale, path string) []byte
	// Asset returns the address of a static file. An error fails the render, and [Set.Check] reports it.
	Asset(path string) (string, error)
}

type defaultSite struct{}

func (defaultSite) AppendURL(dst []byte, locale, path string) []byte {
	dst = append(append(append(dst, '/'), locale...), '/')
	return append(dst, strings.TrimPrefix(path, "/")...)
}

func (defaultSite) Asset(path string) (string, error) {
	return "/static/" + strings.TrimPrefix(path, "/"), nil
}

func (c Config) withDefaults() Config {
	if c.Site == nil {
		c.Site = defaultSite{}
	}
	if c.Logger == nil {
		c.Logger = slog.Default()
	}
	if c.MaxCompiled == 0 {
		c.MaxCompiled = metrics.MemoryBudget(32<<20, 16)
	}
	return c
}
