package app

import (
	"cmp"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"log/slog"
	"reflect"
	"strings"
	"time"

	"github.com/weir/weir/app/jobs"
	"github.com/weir/weir/app/throttle"
	"github.com/weir/weir/i18n"
	"github.com/weir/weir/internal/admin"
	"github.com/weir/weir/internal/admin/machine"
	"github.com/weir/weir/render"
	"golang.org/x/net/http/httpguts"
)

// Config configures a Site. Only Files is required. A field left at zero takes its value from
// its WEIR_ variable, else from weir.yaml in Files, else its default; [Settings] lists them.
type Config struct {
	// Files is the site folder: locales, views, data, static and weir.yaml.
	Files fs.FS

	// Addr and AdminAddr are where the public and the admin listener bind. Port 0 picks a free one.
	Addr, AdminAddr string
	// PublicURL is where visitors reach the site, such as https://example.com or https://example.com/shop.
	// Without it such links are relative, except for a browser that visits the listener itself.
	PublicURL string
	// Domains serves locales at origins of their own, without a prefix: Domains["de"] = "https://example.de".
	Domains map[string]string
	// TLSCert and TLSKey are PEM files, which are reloaded when they change. With them, or with ACME,
	// the public listener speaks HTTPS and HTTP/2.
	TLSCert, TLSKey string
	// ACME gets and renews certificates for PublicURL and Domains from the authority at ACMEDirectory,
	// and so accepts its terms. ACMEEmail is where the authority may write to.
	ACME                     bool
	ACMEDirectory, ACMEEmail string
	// RedirectAddr is where plain HTTP is redirected to HTTPS, or "off". The default is port 80 if Addr has port 443.
	RedirectAddr string
	// AdminTLS says whether the admin listener uses the certificate too: "on", "off", or "auto" for all but loopback.
	AdminTLS string
	// DataDir holds the SQLite database and the generated admin token.
	DataDir string
	// Redis and Database are URLs. Several servers need a Redis, and on several machines PostgreSQL.
	Redis, Database string
	// AdminToken grants every right on the admin listener. Without it, one is generated.
	AdminToken string
	// WebhookSecret turns on POST /hooks/messages.
	WebhookSecret string
	// MachineURL and MachineModel turn on machine drafts, by a model behind a chat-completions API. MachineKey is its key, if it needs one.
	MachineURL, MachineModel, MachineKey string

	// DefaultLocale ends every fallback chain.
	DefaultLocale string
	// BareDefault serves the default locale without a prefix.
	BareDefault bool
	// Format names the dialect of the catalog files.
	Format string
	// Slugs translates declared paths: Slugs["/pricing"]["pl"] = "/cennik".
	Slugs map[string]map[string]string
	// Redirects leads from old addresses to new ones: Redirects["/item/:id"] = "/products/:id".
	Redirects map[string]string
	// Source supplies live translations in place of the edits table.
	Source i18n.Source
	// CacheLifetime is how long translations are served before their source is asked again.
	CacheLifetime time.Duration

	// Funcs are further functions for views.
	Funcs template.FuncMap
	// MarkdownHTML lets HTML in Markdown pages through. Without it, such HTML shows as text.
	MarkdownHTML bool
	// Headers are added to every public response. An empty value removes one of the defaults.
	Headers map[string]string
	// SessionLifetime is how long a visitor's session lasts without being used.
	SessionLifetime time.Duration
	// PageCacheMB and BodyLimitMB bound the page cache and a request's body, in MiB.
	PageCacheMB, BodyLimitMB int
	// MaxConnections bounds the public listener. At the limit, the oldest connection makes room for a new one.
	MaxConnections int

	// Limiter configures the lane of pages that name no other.
	Limiter render.LimiterConfig
	// Lanes are further limiters, which pages choose with [Lane].
	Lanes map[string]render.LimiterConfig
	// RateLimits are token buckets for the site or for each client. There are none by default.
	RateLimits []throttle.Rule
	// TrustedProxies are the addresses or networks whose X-Forwarded-For counts.
	TrustedProxies []string
	// Resources refuses pages above a share of the container's CPU or memory.
	Resources throttle.Thresholds
	// FleetCaps limits a lane, by name, across all servers that share the Redis.
	FleetCaps map[string]int

	// Queues configures job queues by name.
	Queues map[string]jobs.QueueConfig

	// DrainDelay is how long /readyz fails before the listeners close, and ShutdownTimeout how
	// long running requests and jobs then get.
	DrainDelay, ShutdownTimeout time.Duration
	// AccessLog logs every public request.
	AccessLog bool
	// Logger defaults to slog.Default().
	Logger *slog.Logger
	// Dev offers a pseudo-locale, shows the causes of errors, and neither caches nor compresses pages.
	Dev bool

	inFile *Config         // what weir.yaml said when the Config was first resolved
	given  map[string]bool // the settings that came from Set or a variable
	zeroed map[string]bool // the numbers that were written as zero
}

// Resolve returns c with the variables, weir.yaml and the defaults applied, as [New] will use it.
func (c Config) Resolve() (Config, error) {
	if c.Files == nil {
		return c, errors.New("app: Files is required")
	}
	if _, err := fs.Stat(c.Files, "."); err != nil {
		return c, fmt.Errorf("cannot open the site folder: %w", err)
	}
	if err := c.applyVariables(); err != nil {
		return c, err
	}
	if err := c.applyFile(); err != nil {
		return c, err
	}
	if c.inFile == nil {
		c.inFile = &Config{Files: c.Files}
		_ = c.inFile.applyFile() // it has just been read without an error
	}
	c.applyDefaults()
	c.Logger = cmp.Or(c.Logger, slog.Default())
	c.PublicURL = strings.TrimSuffix(c.PublicURL, "/")
	return c, c.validate()
}

func (c *Config) machine() machine.Endpoint {
	return machine.Endpoint{URL: c.MachineURL, Model: c.MachineModel, Key: c.MachineKey}
}

func (c *Config) validate() error {
	errs := []error{c.validateTLS(), c.machine().Check()}
	for name, value := range c.Headers {
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			errs = append(errs, fmt.Errorf("headers: %q is not a valid header", name))
		}
	}
	for _, s := range settings {
		if field := s.value(c); field.CanInt() && field.Int() < 0 {
			errs = append(errs, fmt.Errorf("%s must not be negative", s.Name))
		} else if field.Kind() == reflect.String {
			errs = append(errs, s.checkText(field.String()))
		} else if c.zeroed[s.Name] && field.IsZero() && !s.takesZero {
			errs = append(errs, fmt.Errorf("%s must be above zero; leave it out for the default", s.Name))
		}
	}
	if c.AdminToken != "" {
		if err := admin.CheckOwnerToken(c.AdminToken); err != nil {
			errs = append(errs, fmt.Errorf("admin-token (WEIR_ADMIN_TOKEN) %w", err))
		}
	}
	return errors.Join(errs...)
}
