package i18n

import "context"

// A ReloadError means that the files were refused, and that the old ones go on serving.
type ReloadError struct{ Err error }

func (e *ReloadError) Error() string { return e.Err.Error() }

// Unwrap returns the cause, which names the file and line.
func (e *ReloadError) Unwrap() error { return e.Err }

// Reload rereads the files on this server only. If it fails, with a [*ReloadError], the old messages stay.
func (c *Catalog) Reload(ctx context.Context) error {
	c.reloading.Lock()
	defer c.reloading.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	err := c.host.Reload(ctx)
	c.log.NoteReload(err)
	if err != nil {
		return &ReloadError{err}
	}
	return nil
}

// reloadFiles is the Host.Reload of a catalog that is used alone.
func (c *Catalog) reloadFiles(context.Context) error {
	files, err := ReadFiles(c.config, c.files())
	if err == nil {
		c.Use(files)
	}
	return err
}

// Invalidate makes every server reread its files and the edits of locale, or of all locales if it is empty.
// This server reloads first: if that fails, with a [*ReloadError], nothing changes on any server.
// It then waits up to a second for its edits. A Redis outage only delays the others.
func (c *Catalog) Invalidate(ctx context.Context, locale string) (err error) {
	if locale != "" {
		if locale, err = c.editable(locale); err != nil {
			return err
		}
	}
	// Without the database the others could not be told, so this server must not move either.
	if err := c.log.CatchUp(ctx); err != nil {
		return err
	}
	if err := c.Reload(ctx); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // this server has moved, so the others must
	if c.config.Source != nil {
		_ = c.snapshots.InvalidateAll(ctx) // the cache retries by itself
	}
	return c.log.Append(ctx, Change{Event: Event{Kind: Invalidated, Edit: Edit{Locale: locale}}})
}
