package admin

import (
	"errors"
	"net/http"
	"strings"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/i18n"
)

// listServers reads this server's revision first, so that a peer that has it is never shown behind.
func (s *server) listServers(c *fiber.Ctx) error {
	revision := s.Log.Position().Revision
	return c.JSON(fiber.Map{"revision": revision, "servers": s.Log.Servers(c.UserContext())})
}

func (s *server) invalidate(c *fiber.Ctx) error {
	var body struct {
		Locale string `json:"locale"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	err := s.Catalog.Invalidate(c.UserContext(), body.Locale)
	if _, refused := errors.AsType[*i18n.ReloadError](err); refused {
		return refuse(http.StatusUnprocessableEntity, "Nothing was reloaded: %v", err)
	} else if err != nil {
		return err
	}
	s.Logger.Info("catalogs invalidated", "locale", body.Locale, "by", caller(c).Name)
	problems := []string{}
	for _, problem := range s.Catalog.Problems() {
		problems = append(problems, problem.Error())
	}
	if s.Warnings != nil {
		problems = append(problems, s.Warnings()...)
	}
	return c.JSON(fiber.Map{"revision": s.Log.Position().Revision, "problems": problems})
}

func (s *server) purge(c *fiber.Ctx) error {
	var body struct {
		Tags  []string `json:"tags"`
		Paths []string `json:"paths"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	for _, path := range body.Paths {
		if !strings.HasPrefix(path, "/") {
			return refuse(http.StatusUnprocessableEntity, "A path starts with a slash, and %q does not.", path)
		}
	}
	if err := s.Log.Purge(c.UserContext(), body.Tags, body.Paths); err != nil {
		return err
	}
	s.Logger.Info("pages purged", "tags", body.Tags, "paths", body.Paths, "by", caller(c).Name)
	return c.JSON(fiber.Map{"revision": s.Log.Position().Revision})
}
