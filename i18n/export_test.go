package i18n

import (
	"context"

	"github.com/weir/weir/internal/eventlog"
)

// Log lets tests purge and follow as a host would.
func (c *Catalog) Log() *eventlog.Log { return c.log }

func (c *Catalog) TableContext(ctx context.Context, locale string) *Table {
	return c.table(ctx, locale)
}

func (t *Table) Revision() int64 { return t.revision }
