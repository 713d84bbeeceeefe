package i18n

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"github.com/weir/weir/i18n/cldr"
)

const (
	// languagesTimeout bounds how long a silent database holds up a reload.
	languagesTimeout = 3 * time.Second
	// maxLocales bounds what the editor can add, since every locale costs each server tables and routes.
	maxLocales = 500
)

var (
	// ErrLocaleExists means that the locale to be added is one of the catalog's already.
	ErrLocaleExists = errors.New("i18n: the site already has the locale")
	// ErrBadLocale means that a locale cannot be added or unpublished.
	ErrBadLocale = errors.New("i18n: bad locale")
)

// A languageStore is a [Store] that also keeps the locales that were added or unpublished in the editor.
type languageStore interface {
	// Languages says of each such locale whether it is published.
	Languages(ctx context.Context) (map[string]bool, error)
	// SetLanguage records a locale, or with nil forgets it.
	SetLanguage(ctx context.Context, locale string, published *bool) error
}

// readLanguages keeps the previous languages while the store cannot be read, so that files can still be reloaded.
func readLanguages(config Config, previous *Files) (map[string]bool, error) {
	store, ok := config.Store.(languageStore)
	if !ok {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), languagesTimeout)
	defer cancel()
	languages, err := store.Languages(ctx)
	switch {
	case err == nil:
		return languages, nil
	case previous.languages == nil:
		return nil, fmt.Errorf("reading the languages that were added in the editor: %w", err)
	}
	config.Logger.Warn("cannot read the languages that were added in the editor; keeping the old ones", "error", err)
	return previous.languages, nil
}

// setLocales decides which locales are offered, and which can only be edited. The stored languages overrule the files.
func (f *Files) setLocales(defaultLocale string, fromFiles []string) {
	unpublished := func(locale string) bool {
		published, stored := f.languages[locale]
		return stored && !published && locale != defaultLocale
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(fromFiles, maps.Keys(f.languages)))))
	f.locales = newLocaleSet(defaultLocale, slices.DeleteFunc(slices.Clone(all), unpublished))
	// No offered locale may fall back to one that is unpublished, as es-MX would to es.
	for _, l := range f.locales.all {
		own := slices.DeleteFunc(slices.Clone(l.chain[:l.native]), unpublished)
		l.chain, l.native = append(own, slices.DeleteFunc(l.chain[l.native:], unpublished)...), len(own)
	}
	f.editable = &localeSet{names: slices.Clone(f.locales.names), all: slices.Clone(f.locales.all), bySpelling: maps.Clone(f.locales.bySpelling)}
	for _, locale := range all {
		if unpublished(locale) {
			f.editable.add(locale)
		}
	}
}

// Unpublished returns the locales that can be edited and previewed, but are not offered. Do not modify the result.
func (f *Files) Unpublished() []string { return f.editable.names[len(f.locales.names):] }

// editable returns the catalog's spelling of a locale that is offered or unpublished.
func (c *Catalog) editable(tag string) (string, error) {
	locales := c.files().editable
	if l := locales.find(tag); l != nil {
		return l.name, nil
	}
	return "", fmt.Errorf("%w %q: the site has %s", ErrUnknownLocale, clip(tag), strings.Join(locales.names, ", "))
}

// EditableLocales returns the offered locales and then the unpublished ones. Do not modify the result.
func (ed *Editor) EditableLocales() []string { return ed.catalog.files().editable.names }

// Locale is [Catalog.Offered] for editing: it finds an unpublished locale too, and fails with [ErrUnknownLocale].
func (ed *Editor) Locale(ctx context.Context, tag string) (string, error) {
	if locale, err := ed.catalog.editable(tag); err == nil {
		return locale, nil
	}
	ed.catchUp(ctx) // another server may just have added it
	return ed.catalog.editable(tag)
}

// AddLocale adds an unpublished locale on every server, and returns its canonical tag. Like
// [Editor.PublishLocale], it does so with an invalidation, and fails with a [*ReloadError] if the files are broken.
func (ed *Editor) AddLocale(ctx context.Context, tag string) (string, error) {
	parsed, err := language.Parse(tag)
	if _, confidence := parsed.Base(); err != nil || len(tag) > maxTagLength || confidence != language.Exact || cldr.For(parsed.String()).Name() == "" {
		return "", fmt.Errorf("%w: %q is not the tag of a known language, such as es or pt-BR", ErrBadLocale, clip(tag))
	}
	if err := ed.begin(ctx); err != nil {
		return "", err
	}
	if locale, err := ed.catalog.editable(parsed.String()); err == nil {
		return "", fmt.Errorf("%w %s", ErrLocaleExists, locale)
	}
	if len(ed.catalog.files().editable.names) >= maxLocales {
		return "", fmt.Errorf("%w: a site can have %d locales", ErrBadLocale, maxLocales)
	}
	return parsed.String(), ed.setLanguage(ctx, parsed.String(), false)
}

// PublishLocale offers a locale to visitors on every server, or takes it back. Its translations are kept.
func (ed *Editor) PublishLocale(ctx context.Context, tag string, published bool) error {
	if err := ed.begin(ctx); err != nil {
		return err
	}
	locale, err := ed.catalog.editable(tag)
	if _, offered := ed.catalog.Offered(locale); err != nil || offered == published {
		return err
	}
	if locale == ed.catalog.Default() {
		return fmt.Errorf("%w: %s is the default, which every other falls back to", ErrBadLocale, locale)
	}
	return ed.setLanguage(ctx, locale, published)
}

func (ed *Editor) setLanguage(ctx context.Context, locale string, published bool) error {
	store, ok := ed.store.(languageStore)
	if !ok {
		return ErrReadOnly
	}
	var before *bool
	if was, stored := ed.catalog.files().languages[locale]; stored {
		before = &was
	}
	if err := store.SetLanguage(ctx, locale, &published); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	err := ed.catalog.Invalidate(ctx, "")
	if _, refused := errors.AsType[*ReloadError](err); refused {
		// Or the next reload would bring about what was refused.
		return errors.Join(err, store.SetLanguage(ctx, locale, before))
	}
	return err
}
