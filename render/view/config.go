package view

import (
	"fmt"
	"html/template"
	"io/fs"
	"log/slog"
	"strings"
)

// Config says where views are and what they can call. Every field is optional.
type Config struct {
	// Files is the views folder. Every .html file in it is a view, named by its path without the extension.
	// For an embed.FS, use [fs.Sub] to leave the folder's own name out.
	Files fs.FS
	// Builtin holds views that stand in for those that Files lacks.
	Builtin fs.FS
	// Funcs are added to the view functions, and must be safe for concurrent use.
	Funcs template.FuncMap
	// Site backs url and asset. The default gives /{locale}{path} and /static/{path}.
	Site Site
	// Logger is told which views cannot be compiled. The default is slog.Default().
	Logger *slog.Logger
}

// A Site knows a site's addresses. Its answers must never change, since they are folded into views.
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
	return c
}

func (c Config) validate() (err error) {
	for name := range c.Funcs {
		if functions[name] != nil {
			return fmt.Errorf("view: Config.Funcs: %q is already a view function", name)
		}
	}
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("view: Config.Funcs: %v", fault)
		}
	}()
	template.New("").Funcs(c.Funcs) // its only way to refuse one is to panic
	return nil
}
