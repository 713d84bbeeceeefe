package admin

import (
	"errors"
	"math"
	"net/http"
	"strconv"

	"github.com/gofiber/fiber/v2"

	"github.com/weir/weir/internal/admin/machine"
)

// machineLocale is like editable, for a locale that the machine is to translate into.
func (s *server) machineLocale(c *fiber.Ctx, tag string) (string, error) {
	locale, err := s.draftable(c, tag)
	switch {
	case err != nil:
		return "", err
	case s.machine == nil:
		return "", refuse(http.StatusConflict, "Machine translation is off. The settings machine-url and machine-model turn it on.")
	case locale == s.Catalog.Default():
		return "", refuse(http.StatusUnprocessableEntity, "The others are translated from %s, so there is nothing to translate it from.", locale)
	}
	return locale, nil
}

func (s *server) suggest(c *fiber.Ctx) error {
	var body struct {
		Locale  string `json:"locale"`
		Context string `json:"context"`
		Key     string `json:"key"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	locale, err := s.machineLocale(c, body.Locale)
	if err != nil {
		return err
	}
	entry, err := s.Catalog.Entry(c.UserContext(), locale, body.Context, body.Key)
	if err != nil {
		return err
	}
	text, warnings, err := s.machine.Suggest(c.UserContext(), entry)
	if failure, ok := errors.AsType[*machine.Failure](err); ok {
		if failure.Wait > 0 {
			c.Set(fiber.HeaderRetryAfter, strconv.Itoa(int(math.Ceil(failure.Wait.Seconds()))))
		}
		return refuse(http.StatusBadGateway, "%v", failure)
	} else if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"message": text, "machine": true, "problems": list(warnings)})
}

func (s *server) startMachine(c *fiber.Ctx) error {
	var body struct {
		Locale string `json:"locale"`
	}
	if err := readJSON(c, &body); err != nil {
		return err
	}
	locale, err := s.machineLocale(c, body.Locale)
	if err != nil {
		return err
	}
	if err := s.machine.Start(c.UserContext(), locale, caller(c).Name); err != nil {
		return err
	}
	s.Logger.Info("machine drafts started", "locale", locale, "by", caller(c).Name)
	return s.sendLocale(c.Status(http.StatusAccepted), locale)
}

func (s *server) stopMachine(c *fiber.Ctx) error {
	locale, err := s.machineLocale(c, c.Query("locale"))
	if err != nil {
		return err
	}
	if err := s.machine.Stop(c.UserContext(), locale); err != nil {
		return err
	}
	return s.sendLocale(c, locale)
}
