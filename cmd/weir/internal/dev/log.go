package dev

import (
	"context"
	"log/slog"
)

// withoutProblems drops the site's own warnings about its files, which each load prints in check's form.
type withoutProblems struct{ slog.Handler }

func (h withoutProblems) Handle(ctx context.Context, record slog.Record) error {
	for attr := range record.Attrs {
		if attr.Key == "problem" {
			return nil
		}
	}
	return h.Handler.Handle(ctx, record)
}
