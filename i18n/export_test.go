package i18n

import "github.com/weir/weir/internal/eventlog"

// Log lets tests purge and follow as a host would.
func (c *Catalog) Log() *eventlog.Log { return c.log }

func (c *Catalog) Tables() *Tables { return c.current.Load() }

func (t *Table) Revision() int64 { return t.revision }
