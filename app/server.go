package app

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"
	"github.com/weir/weir/internal/web"
)

// Limits of the public listener. idleTimeout is above the 60 s of common proxies, so that they close first.
const (
	readTimeout   = 10 * time.Second
	writeTimeout  = 30 * time.Second
	idleTimeout   = 75 * time.Second
	maxHeaderSize = 16 << 10
)

func (s *Site) openFiber() error {
	s.fiber = fiber.New(fiber.Config{
		ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		ReadBufferSize: maxHeaderSize, BodyLimit: s.cfg.BodyLimitMB << 20,
		// Forms are parsed inside a page slot, not before it.
		DisablePreParseMultipartForm: true,
		// Middleware mounted on /żaba must also run for /%C5%BCaba.
		UnescapePath:          true,
		DisableStartupMessage: true,
		ErrorHandler:          s.answerError,
	})
	server := s.fiber.Server()
	server.CloseOnShutdown, server.SecureErrorLogMessage = true, true
	s.bodies = web.NewBodies(server, s.takesBody)
	server.Handler = s.receive
	web.JoinWrites(server)
	if s.cfg.WebhookSecret == "" {
		return nil
	}
	hook, err := s.jobs.MessagesHook(s.catalog, s.cfg.WebhookSecret)
	if err == nil {
		s.fiber.Post("/hooks/messages", hook)
	}
	return err
}

// field is a header line.
type field struct{ name, value []byte }

func responseHeaders(cfg Config) []field {
	headers := map[string]string{
		fiber.HeaderXContentTypeOptions:   "nosniff",
		fiber.HeaderReferrerPolicy:        "strict-origin-when-cross-origin",
		fiber.HeaderContentSecurityPolicy: "frame-ancestors 'self'; base-uri 'self'; object-src 'none'",
	}
	if strings.HasPrefix(cfg.PublicURL, "https:") {
		headers[fiber.HeaderStrictTransportSecurity] = "max-age=15552000"
	}
	for name, value := range cfg.Headers {
		headers[http.CanonicalHeaderKey(name)] = value
	}
	var fields []field
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if headers[name] != "" {
			fields = append(fields, field{[]byte(name), []byte(headers[name])})
		}
	}
	return fields
}
