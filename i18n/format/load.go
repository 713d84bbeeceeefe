package format

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/zeebo/xxh3"
	"golang.org/x/sync/errgroup"
	"golang.org/x/text/language"
)

// Options tells [Load] and [Read] how to read a folder.
type Options struct {
	Format Format
	// Default is the locale that the others are translated from. It is "en" if empty.
	Default string
	// Locales are tags that a file's name may stand for although they are everyday words too, as "new" is Newari.
	Locales []string
	// Previous is an earlier result, or nil. Files that have not changed since are not parsed again, and a message
	// that has not changed keeps its pointer. If nothing has changed, the result is Previous itself.
	Previous *Catalogs
}

// Load reads every catalog in a folder and below it. A file that cannot be read gives a [*FileError].
func Load(fsys fs.FS, opts Options) (*Catalogs, error) {
	c, err := Read(fsys, opts)
	if err != nil || c.Locales != nil {
		return c, err
	}
	listed := *c
	listed.Locales = map[string][]Entry{}
	for tag, catalog := range c.catalogs {
		most := 0
		for _, p := range catalog.placements {
			most += len(p.shown)
		}
		listed.Locales[tag] = slices.AppendSeq(make([]Entry, 0, most), c.Entries(tag))
	}
	return &listed, nil
}

// Read is [Load] for a result that is kept: it leaves out [Catalogs.Locales], which takes more memory than the messages do.
func Read(fsys fs.FS, opts Options) (*Catalogs, error) {
	l, err := newLoader(fsys, opts)
	if err != nil {
		return nil, err
	}
	names, err := catalogFiles(fsys)
	if err != nil {
		return nil, err
	}
	files, errs := make([]*parsedFile, len(names)), make([]error, len(names))
	locations := locate(names, l.source, append([]string{l.source}, opts.Locales...))
	inParallel(len(names), func(i int) {
		if files[i], errs[i] = l.readFile(names[i], locations[i]); errs[i] != nil {
			errs[i] = inFile(names[i], errs[i])
		}
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	if l.previous == opts.Previous && len(files) == len(l.previous.files) &&
		!slices.ContainsFunc(files, func(f *parsedFile) bool { return l.previous.files[f.name] != f }) {
		return l.previous, nil
	}
	return l.catalogs(files)
}

// settings are the options that the meaning of a file depends on.
type settings struct {
	format Format
	source string // the default locale
}

// A loader is one reading of a folder.
type loader struct {
	settings
	fsys     fs.FS
	keys     *keyTable
	previous *Catalogs // never nil
	columns  columnSet
}

func newLoader(fsys fs.FS, opts Options) (*loader, error) {
	if err := opts.Format.check(); err != nil {
		return nil, err
	}
	tag, err := language.Parse(cmp.Or(opts.Default, "en"))
	if err != nil {
		return nil, fmt.Errorf("the default locale %q is not a language tag", opts.Default)
	}
	l := &loader{settings: settings{opts.Format, tag.String()}, fsys: fsys, previous: opts.Previous}
	if l.previous == nil || l.previous.settings != l.settings {
		l.previous = &Catalogs{keys: newKeyTable()}
	}
	l.keys = l.previous.keys
	return l, nil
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

// A parsedFile is what one file gave. It never changes.
type parsedFile struct {
	name     string
	location location
	digest   xxh3.Uint128

	sections []*section
	unread   *Problem // if a part of it has no locale
}

func (l *loader) readFile(name string, at location) (*parsedFile, error) {
	if path.Ext(name) == ".pot" {
		at = location{reading: reading{locale: l.source, namespace: at.namespace}}
	}
	previous := cmp.Or(l.previous.files[name], &parsedFile{})
	if previous.name != "" && previous.location == at && l.digest(name) == previous.digest {
		return previous, nil
	}
	data, err := l.content(name)
	if err != nil {
		return nil, err
	}
	parsed := &parsedFile{name: name, location: at, digest: xxh3.Hash128(data)}
	parts, err := readerFor(name)(&file{name: name, data: data, locale: at.hint(), rareLocale: at.locale, format: l.format})
	if err != nil {
		return nil, err
	}
	for _, p := range parts {
		p.file = name
		if err := at.settle(p); err != nil {
			return nil, err
		}
		if p.locale == "" {
			parsed.unread = &Problem{File: name, Err: errUnread(name), Warning: len(p.records) == 0}
		} else {
			parsed.sections = append(parsed.sections, l.newSection(p, previous.sections))
		}
	}
	return parsed, nil
}

var copyBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// digest streams a file, so that finding it unchanged takes no memory. It is zero if the file cannot be read.
func (l *loader) digest(name string) xxh3.Uint128 {
	opened, err := l.fsys.Open(name)
	if err != nil {
		return xxh3.Uint128{}
	}
	defer opened.Close()
	hash, buffer := xxh3.New(), copyBuffers.Get().(*[32 << 10]byte)
	defer copyBuffers.Put(buffer)
	if _, err := io.CopyBuffer(hash, io.LimitReader(opened, MaxFileSize+1), buffer[:]); err != nil {
		return xxh3.Uint128{}
	}
	return hash.Sum128()
}

func (l *loader) content(name string) ([]byte, error) {
	opened, err := l.fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return nil, err
	}
	return readAll(opened, info.Size())
}

// catalogs puts the files together.
func (l *loader) catalogs(files []*parsedFile) (*Catalogs, error) {
	c := &Catalogs{
		Nestings: map[string][]*Nesting{},
		settings: l.settings, keys: l.keys, names: l.keys.snapshot(), files: map[string]*parsedFile{}, catalogs: map[string]*catalog{},
	}
	var parts []*part
	byLocale := map[string][]*section{}
	for _, f := range files {
		if c.files[f.name] = f; f.unread != nil {
			c.Problems = append(c.Problems, *f.unread)
		}
		for _, s := range f.sections {
			parts, byLocale[s.locale] = append(parts, s.part), append(byLocale[s.locale], s)
			c.SuffixContexts = c.SuffixContexts || s.format == I18next
		}
	}
	if len(parts) == 0 && len(c.Problems) > 0 {
		return nil, &FileError{File: c.Problems[0].File, Err: c.Problems[0].Err}
	}
	warnings, err := dialectWarnings(parts)
	if err != nil {
		return nil, err
	}
	if err := l.assemble(c, byLocale); err != nil {
		return nil, err
	}
	c.Problems = append(c.Problems, warnings...)
	for _, tag := range c.Tags() {
		c.Problems = append(c.Problems, c.catalogs[tag].problems...)
	}
	return c, nil
}
