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

		{fiber.MethodGet, "/api/locales", translators, s.listLocales},
		{fiber.MethodGet, "/api/messages", translators, s.listMessages},
		{fiber.MethodPut, "/api/messages", translators, s.saveMessage},
		{fiber.MethodDelete, "/api/messages", editors, s.revertMessage},
		{fiber.MethodPost, "/api/messages/check", translators, s.checkMessage},
		{fiber.MethodGet, "/api/messages/context", translators, s.sendContext},
		{fiber.MethodGet, "/api/history", translators, s.listHistory},
		{fiber.MethodPost, "/api/history/:revision/undo", editors, s.undo},
		{fiber.MethodGet, "/api/export", translators, s.exportLocale},
		{fiber.MethodPost, importPath, translators, s.importLocale},
		{fiber.MethodGet, "/api/pages", translators, s.listPages},
		{fiber.MethodGet, "/api/preview", translators, s.previewPage},

		{fiber.MethodGet, "/api/drafts", translators, s.listDrafts},
		{fiber.MethodPut, "/api/drafts", translators, s.saveDraft},
		{fiber.MethodDelete, "/api/drafts", translators, s.deleteDraft},
		{fiber.MethodPost, "/api/drafts/approve", editors, s.approveDrafts},
		{fiber.MethodPost, "/api/drafts/return", editors, s.returnDrafts},
		{fiber.MethodPost, "/api/machine/suggest", translators, s.suggest},
		{fiber.MethodPost, "/api/machine/drafts", editors, s.startMachine},
		{fiber.MethodDelete, "/api/machine/drafts", editors, s.stopMachine},

		{fiber.MethodGet, "/api/servers", everyRole, s.listServers},
		{fiber.MethodGet, "/api/stats", watchers, s.sendStats},
		{fiber.MethodGet, "/metrics", watchers, s.metricsHandler()},

		{fiber.MethodPost, "/api/locales", admins, s.addLocale},
		{fiber.MethodPatch, "/api/locales/:locale", admins, s.publishLocale},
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
