package format

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/text/language"
)

// Options tells [Load] how to read a folder.
type Options struct {
	Format Format
	// Default is the locale that the others are translated from. It is "en" if empty.
	Default string
	// Previous is an earlier result, with which the new one may share what has not changed. It may be nil.
	Previous *Catalogs
}

// Catalogs is the content of a folder.
type Catalogs struct {
	// Locales has each locale's entries under its BCP 47 tag. No context and key occur twice in one locale.
	Locales  map[string][]Entry
	Problems []Problem
	// SuffixContexts is true for i18next, where a key in a context is "key_context" or, failing that, "key".
	SuffixContexts bool
	// Aliases maps other names that the format's library accepts, such as "common:save", to keys.
	Aliases map[string]string
	// Nestings has each locale's messages that include others.
	Nestings map[string][]*Nesting
}

var errUnnamed = errors.New("the file is not read, because neither its name nor its folder's is a locale such as de or pt_BR")

// Load reads every catalog in a folder and below it. A file that cannot be read gives a [*FileError].
func Load(fsys fs.FS, opts Options) (*Catalogs, error) {
	if err := opts.Format.check(); err != nil {
		return nil, err
	}
	source, err := defaultLocale(opts.Default)
	if err != nil {
		return nil, err
	}
	names, err := catalogFiles(fsys)
	if err != nil {
		return nil, err
	}
	files, errs := make([][]*part, len(names)), make([]error, len(names))
	locales := localesOf(names, source)
	inParallel(len(names), func(i int) {
		if files[i], errs[i] = readFile(fsys, names[i], locales[i], opts.Format, source); errs[i] != nil {
			errs[i] = inFile(names[i], errs[i])
		}
	})
	parts := slices.Concat(files...)
	if err := cmp.Or(cmp.Or(errs...), checkDialect(parts)); err != nil {
		return nil, err
	}
	return assemble(parts, source)
}

func defaultLocale(name string) (string, error) {
	tag, err := language.Parse(cmp.Or(name, "en"))
	if err != nil {
		return "", fmt.Errorf("the default locale %q is not a language tag", name)
	}
	return tag.String(), nil
}

func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait()
}

// catalogFiles lists the files to read, leaving out hidden and superseded ones.
func catalogFiles(fsys fs.FS) (names []string, err error) {
	if fsys == nil {
		return nil, nil
	}
	err = fs.WalkDir(fsys, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil && name == "." && errors.Is(err, fs.ErrNotExist):
			return fs.SkipAll
		case err != nil:
			return err
		case name != "." && strings.HasPrefix(d.Name(), "."):
			if d.IsDir() {
				return fs.SkipDir
			}
		case !d.IsDir() && readerFor(name) != nil && !superseded(fsys, name):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// superseded reports an MO file beside its PO file, and go-i18n's to-do list translate.de.toml beside active.de.toml.
func superseded(fsys fs.FS, name string) bool {
	var better string
	if base, ok := strings.CutSuffix(name, ".mo"); ok {
		better = base + ".po"
	} else if rest, ok := strings.CutPrefix(path.Base(name), "translate."); ok {
		better = path.Join(path.Dir(name), "active."+rest)
	} else {
		return false
	}
	_, err := fs.Stat(fsys, better)
	return err == nil
}

func readFile(fsys fs.FS, name, locale string, format Format, source string) ([]*part, error) {
	opened, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	f := &file{name: name, locale: locale, format: format}
	if path.Ext(name) == ".pot" {
		f.locale = source
	}
	if f.data, err = readAll(opened, info.Size()); err != nil {
		return nil, err
	}
	parts, err := readerFor(name)(f)
	byFolder, byName := rivals(name)
	for _, p := range parts {
		p.file = name
		if byName != "" && (p.locale == byFolder || p.locale == byName) {
			continue
		}
		if byName != "" && err == nil && cmp.Or(f.locale, p.locale) == "" {
			err = fmt.Errorf("the folder says that the file is for %s, and its name that it is for %s: rename one of them", byFolder, byName)
		}
		if p.format != Rails || p.locale == "" {
			p.locale = cmp.Or(f.locale, p.locale, rareLocaleOf(name))
		}
	}
	return parts, err
}

// assemble groups the parts by locale and parses their messages.
func assemble(parts []*part, source string) (*Catalogs, error) {
	c := &Catalogs{Locales: map[string][]Entry{}, Aliases: map[string]string{}, Nestings: map[string][]*Nesting{}}
	named := parts[:0]
	for _, p := range parts {
		if p.locale == "" {
			c.Problems = append(c.Problems, Problem{File: p.file, Err: errUnnamed, Warning: true})
		} else {
			named = append(named, p)
		}
	}
	if len(named) == 0 && len(c.Problems) > 0 {
		return nil, &FileError{File: c.Problems[0].File, Err: errUnnamed}
	}
	applyNamespaces(named)
	byLocale := map[string][]*part{}
	for _, p := range named {
		byLocale[p.locale] = append(byLocale[p.locale], p)
		c.SuffixContexts = c.SuffixContexts || p.format == I18next
		maps.Copy(c.Aliases, p.aliases)
	}
	if stand := originals(named, byLocale[source], source); stand != nil {
		byLocale[source] = append(byLocale[source], stand...)
	}

	locales := slices.Sorted(maps.Keys(byLocale))
	sourceIndex := newIndex(byLocale[source])
	compilers, errs := make([]compiler, len(locales)), make([]error, len(locales))
	var borrowed atomic.Int64
	inParallel(len(locales), func(i int) {
		compilers[i] = compiler{locale: locales[i], isSource: locales[i] == source, source: sourceIndex, borrowed: &borrowed}
		errs[i] = compilers[i].compile(byLocale[locales[i]])
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	for _, each := range compilers {
		c.Locales[each.locale], c.Nestings[each.locale] = each.entries, each.nestings
		c.Problems = append(c.Problems, each.problems...)
	}
	return c, nil
}
