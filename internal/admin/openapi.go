package admin

import (
	_ "embed"

	"github.com/gofiber/fiber/v2"
	"go.yaml.in/yaml/v3"
)

//go:embed openapi.yaml
var description []byte

func sendDescription(c *fiber.Ctx) error {
	var document map[string]any
	if err := yaml.Unmarshal(description, &document); err != nil {
		return err
	}
	return c.JSON(document)
}
