package jobs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/app/store"
	"github.com/weir/weir/i18n"
)

// MessagesHook returns the handler of POST /hooks/messages, which saves signed deliveries of
// {"locale": …, "messages": {key: text}} as edits, in the queue "messages". Of two deliveries for a
// key, the one stored later wins. One with an invalid message saves nothing and becomes a dead letter.
func (r *Runner) MessagesHook(catalog *i18n.Catalog, secret string) (fiber.Handler, error) {
	kind, err := Define(r, "weir.messages", func(ctx context.Context, job Job[Delivery]) error {
		drafts, err := parseMessages(job.Args)
		if err != nil {
			return Permanent(err)
		}
		err = catalog.SaveAll(ctx, drafts, job.ID)
		if _, invalid := errors.AsType[*i18n.InvalidError](err); invalid || errors.Is(err, store.ErrText) {
			return Permanent(err)
		}
		return err
	}, Options{Queue: "messages", Timeout: 30 * time.Second})
	if err != nil {
		return nil, err
	}
	return Webhook(kind, WebhookConfig{Secret: secret, Check: func(d Delivery) error {
		_, err := parseMessages(d)
		return err
	}})
}

func parseMessages(d Delivery) ([]i18n.Draft, error) {
	const shape = `the body must be {"locale": "de", "messages": {"key": "text"}}`
	var body struct {
		Locale, Context, Syntax string
		Messages                map[string]*string
	}
	if err := json.Unmarshal([]byte(d.Body), &body); err != nil {
		return nil, fmt.Errorf("%s: %w", shape, err)
	}
	if body.Locale == "" || body.Messages == nil {
		return nil, errors.New(shape)
	}
	var drafts []i18n.Draft
	for _, key := range slices.Sorted(maps.Keys(body.Messages)) {
		text := body.Messages[key]
		if text == nil {
			return nil, fmt.Errorf("%s: %.80q is null", shape, key)
		}
		drafts = append(drafts, i18n.Draft{Locale: body.Locale, Context: body.Context, Key: key, Syntax: body.Syntax, Text: *text, Author: "webhook"})
	}
	return drafts, nil
}
