package static

import (
	"cmp"
	"mime"
	"path"
	"strings"
)

// webTypes are those that package mime knows only from the system's tables, which a bare container lacks.
var webTypes = map[string]string{
	".map":         "application/json",
	".otf":         "font/otf",
	".ttf":         "font/ttf",
	".webmanifest": "application/manifest+json",
	".woff":        "font/woff",
	".woff2":       "font/woff2",
}

func contentType(name string) string {
	extension := strings.ToLower(path.Ext(name))
	return cmp.Or(webTypes[extension], mime.TypeByExtension(extension), "application/octet-stream")
}

func compressible(contentType string) bool {
	for _, kind := range []string{"text/", "json", "xml", "javascript", "wasm", "icon", "ttf", "otf"} {
		if strings.Contains(contentType, kind) {
			return true
		}
	}
	return false
}
