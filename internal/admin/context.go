package admin

import (
	"context"
	"net/http"
	"sync"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
	"github.com/weir/weir/i18n/message"
)

// Views may compute a key, so only rendering a page tells what it shows. These limits keep that
// from becoming a load on a large site, at the price of pages that are not found.
const (
	usageLifetime = 5 * time.Minute
	usageBudget   = 5 * time.Second
	maxSurveyed   = 200
	maxShownOn    = 6
)

// usage remembers which pages show each message, by locale.
type usage struct {
	mu      sync.Mutex
	surveys map[string]*survey
}

type survey struct {
	began time.Time
	pages func() map[messageName][]string // renders on the first call, which the others wait for
}

type messageName struct{ locale, context, key string }

func (s *server) sendContext(c *fiber.Ctx) error {
	p := params{c: c}
	tag, context, key := p.required("locale"), p.text("context"), p.required("key")
	if p.err != nil {
		return p.err
	}
	locale, err := s.offered(c, tag)
	if err != nil {
		return err
	}
	same, err := s.Catalog.SameSource(c.UserContext(), locale, context, key)
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"same_source": same, "pages": list(s.surveyOf(locale).pages()[messageName{locale, context, key}])})
}

func (s *server) surveyOf(locale string) *survey {
	s.usage.mu.Lock()
	defer s.usage.mu.Unlock()
	if known := s.usage.surveys[locale]; known == nil || time.Since(known.began) > usageLifetime {
		s.usage.surveys[locale] = &survey{time.Now(), sync.OnceValue(func() map[messageName][]string { return s.surveyPages(locale) })}
	}
	return s.usage.surveys[locale]
}

// surveyPages renders a locale's pages one after another, and notes the messages that each one uses.
func (s *server) surveyPages(locale string) map[messageName][]string {
	shownOn := map[messageName][]string{}
	if s.Preview.Pages == nil || s.Preview.Render == nil {
		return shownOn
	}
	ctx, cancel := context.WithTimeout(context.Background(), usageBudget)
	defer cancel()
	for i, path := range append(s.Preview.Pages(ctx, locale), notFoundPath) {
		if i == maxSurveyed || ctx.Err() != nil {
			break
		}
		var used sync.Map // a loader may outlive its request
		status, _, err := s.Preview.Render(ctx, path, locale, func(table *i18n.Table) *i18n.Table {
			return table.Transform(func(context, key string, m *message.Message) *message.Message {
				used.Store(messageName{locale, context, key}, true)
				return m
			})
		})
		for key := range used.Range {
			if name := key.(messageName); err == nil && status < http.StatusInternalServerError && len(shownOn[name]) < maxShownOn {
				shownOn[name] = append(shownOn[name], path)
			}
		}
	}
	return shownOn
}
