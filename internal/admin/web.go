package admin

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/gofiber/fiber/v2"
)

// interfacePolicy allows the interface its own files and nothing else. With Trusted Types and no
// policy to make them, the browser refuses every way of turning a string into markup.
const interfacePolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
	"require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed web
var web embed.FS

type webFile struct {
	body []byte
	etag string
}

var webFiles = sync.OnceValue(func() map[string]webFile {
	files := map[string]webFile{}
	// Embedded files cannot fail to be read; only folders do.
	_ = fs.WalkDir(web, "web", func(name string, _ fs.DirEntry, _ error) error {
		if body, err := web.ReadFile(name); err == nil {
			files[strings.TrimPrefix(name, "web/")] = webFile{body, fmt.Sprintf(`"%.12x"`, sha256.Sum256(body))}
		}
		return nil
	})
	return files
})

// serveInterface serves the page at / and its files under a prefix that a site's files will not have.
func serveInterface(c *fiber.Ctx) error {
	name, ours := strings.CutPrefix(c.Path(), "/_weir/")
	if c.Path() == "/" {
		name, ours = "index.html", true
	}
	file, found := webFiles()[name]
	if !ours || !found || c.Method() != fiber.MethodGet && c.Method() != fiber.MethodHead {
		return c.Next()
	}
	c.Set(fiber.HeaderContentSecurityPolicy, interfacePolicy)
	c.Set(fiber.HeaderCacheControl, "no-cache")
	c.Set(fiber.HeaderETag, file.etag)
	if c.Get(fiber.HeaderIfNoneMatch) == file.etag {
		return c.SendStatus(http.StatusNotModified)
	}
	return c.Type(path.Ext(name), "utf-8").Send(file.body)
}
