package admin

import "github.com/gofiber/fiber/v2"

const importPath = "/api/import"

type route struct {
	method, path string
	audience     audience
	handle       fiber.Handler
}

// routes is the whole API. A test holds openapi.yaml to it.
func (s *server) routes() []route {
	return []route{
		{fiber.MethodGet, "/api/openapi.json", anyone, sendDescription},
		{fiber.MethodGet, "/api/session", anyone, s.guard.currentSession},
		{fiber.MethodPost, "/api/session", anyone, s.guard.signIn},
		{fiber.MethodDelete, "/api/session", anyone, s.guard.signOut},

		{fiber.MethodGet, "/api/locales", editors, s.listLocales},
		{fiber.MethodGet, "/api/messages", editors, s.listMessages},
		{fiber.MethodPut, "/api/messages", editors, s.saveMessage},
		{fiber.MethodDelete, "/api/messages", editors, s.revertMessage},
		{fiber.MethodPost, "/api/messages/check", editors, s.checkMessage},
		{fiber.MethodGet, "/api/history", editors, s.listHistory},
		{fiber.MethodPost, "/api/history/:revision/undo", editors, s.undo},
		{fiber.MethodGet, "/api/export", editors, s.exportLocale},
		{fiber.MethodPost, importPath, editors, s.importLocale},
		{fiber.MethodGet, "/api/pages", editors, s.listPages},
		{fiber.MethodGet, "/api/preview", editors, s.previewPage},

		{fiber.MethodGet, "/api/servers", everyRole, s.listServers},
		{fiber.MethodGet, "/api/stats", watchers, s.sendStats},
		{fiber.MethodGet, "/metrics", watchers, s.metricsHandler()},

		{fiber.MethodPost, "/api/invalidate", admins, s.invalidate},
		{fiber.MethodPost, "/api/purge", admins, s.purge},
		{fiber.MethodGet, "/api/jobs/dead", admins, s.listDeadLetters},
		{fiber.MethodPost, "/api/jobs/dead/:id/retry", admins, s.retryDeadLetter},
		{fiber.MethodDelete, "/api/jobs/dead/:id", admins, s.dropDeadLetter},
		{fiber.MethodGet, "/api/tokens", admins, s.listTokens},
		{fiber.MethodPost, "/api/tokens", admins, s.createToken},
		{fiber.MethodDelete, "/api/tokens", admins, s.revokeToken},
	}
}
