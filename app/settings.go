package app

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/internal/metrics"
	"github.com/weir/weir/internal/release"
	"go.yaml.in/yaml/v3"
)

const (
	settingsFile    = release.SettingsFile
	maxSettingsSize = 1 << 20
)

// Setting is a field of Config that can also be given as text: the name admin-addr is the flag
// --admin-addr, the variable WEIR_ADMIN_ADDR and the key admin-addr of weir.yaml.
type Setting struct {
	Name, Help, Default string
	// Secret settings have no flag, since other users of a machine can read a command line.
	Secret bool
	// Switch settings are true or false.
	Switch bool

	field     string // its path in Config
	takesZero bool   // it is a number for which zero makes sense
}

var settings = []Setting{
	{Name: "addr", field: "Addr", Default: "127.0.0.1:3000", Help: "Address of the public listener"},
	{Name: "admin-addr", field: "AdminAddr", Default: "127.0.0.1:3001", Help: "Address of the admin listener, or off"},
	{Name: "public-url", field: "PublicURL", Help: "Where visitors reach the site, such as https://example.com or https://example.com/shop"},
	{Name: "domains", field: "Domains", Help: "Origins of their own for some locales, such as {de: https://example.de}"},
	{Name: "tls-cert", field: "TLSCert", Help: "PEM file of the certificate chain; turns on HTTPS and HTTP/2"},
	{Name: "tls-key", field: "TLSKey", Help: "PEM file of the certificate's key"},
	{Name: "acme", field: "ACME", Switch: true, Help: "Get and renew certificates for public-url and the domains, accepting the authority's terms"},
	{Name: "acme-directory", field: "ACMEDirectory", Default: "https://acme-v02.api.letsencrypt.org/directory", Help: "URL of the ACME authority"},
	{Name: "acme-email", field: "ACMEEmail", Help: "Address at which the ACME authority may write to you"},
	{Name: "redirect-addr", field: "RedirectAddr", Help: "Address that redirects HTTP to HTTPS, or off; port 80 if addr has port 443"},
	{Name: "admin-tls", field: "AdminTLS", Default: "auto", Help: "HTTPS on the admin listener: on, off, or auto for all but loopback"},
	{Name: "data-dir", field: "DataDir", Default: ".weir", Help: "Folder for the SQLite database and the generated admin token"},
	{Name: "redis", field: "Redis", Help: "URL of a Redis that connects several servers"},
	{Name: "database", field: "Database", Help: "URL of a PostgreSQL database to use in place of SQLite"},
	{Name: "admin-token", field: "AdminToken", Secret: true, Help: "Token with every admin right, of 16 characters or more; generated if unset"},
	{Name: "webhook-secret", field: "WebhookSecret", Secret: true, Help: "Standard Webhooks secret that turns on /hooks/messages"},
	{Name: "machine-url", field: "MachineURL", Help: "Chat-completions API for machine drafts, such as http://localhost:11434/v1"},
	{Name: "machine-model", field: "MachineModel", Help: "Model to ask at machine-url"},
	{Name: "machine-key", field: "MachineKey", Secret: true, Help: "API key for machine-url"},
	{Name: "default-locale", field: "DefaultLocale", Default: "en", Help: "Locale that ends every fallback chain"},
	{Name: "bare-default", field: "BareDefault", Switch: true, Help: "Serve the default locale without a prefix"},
	{Name: "format", field: "Format", Help: "Dialect of the catalogs: icu, i18next, go-i18n, rails, gettext, xliff or arb"},
	{Name: "slugs", field: "Slugs", Help: "Translated paths, such as {/pricing: {pl: /cennik}}"},
	{Name: "redirects", field: "Redirects", Help: "Old addresses and their new ones, such as {/item/:id: /products/:id}"},
	{Name: "markdown-html", field: "MarkdownHTML", Switch: true, Help: "Let HTML in Markdown pages through, rather than show it as text"},
	{Name: "cache-lifetime", field: "CacheLifetime", Default: "1m", Help: "How long translations are served before their source is asked again"},
	{Name: "headers", field: "Headers", Help: "Headers for every public response; an empty value removes a default"},
	{Name: "session-lifetime", field: "SessionLifetime", Default: "336h", Help: "How long a visitor's session lasts without being used"},
	{Name: "page-cache-mb", field: "PageCacheMB", Help: "Memory for cached pages, in MiB; 128, or an eighth of a lower memory limit"},
	{Name: "body-limit-mb", field: "BodyLimitMB", Default: "1", Help: "Largest request body, in MiB"},
	{Name: "max-connections", field: "MaxConnections", Default: "20000", Help: "Open connections, above which the oldest is ended"},
	{Name: "limiter", field: "Limiter", Help: "The default lane, such as {slots: 10, deadline: 5s}"},
	{Name: "lanes", field: "Lanes", Help: "Further lanes by name, such as {search: {slots: 4}}"},
	{Name: "rate-limits", field: "RateLimits", Help: "Token buckets, such as [{per: address, rate: 10/s}]"},
	{Name: "trusted-proxies", field: "TrustedProxies", Help: "Proxies whose X-Forwarded-For counts, such as [10.0.0.0/8]"},
	{Name: "resources", field: "Resources", Help: "Percent of CPU or memory above which pages are refused, such as {cpu: 80}"},
	{Name: "fleet-caps", field: "FleetCaps", Help: "Limits of lanes across all servers, such as {search: 20}"},
	{Name: "queues", field: "Queues", Help: "Job queues by name, such as {default: {workers: 10}}"},
	{Name: "drain-delay", field: "DrainDelay", takesZero: true, Default: "500ms", Help: "How long /readyz fails before the listeners close"},
	{Name: "shutdown-timeout", field: "ShutdownTimeout", takesZero: true, Default: "20s", Help: "How long requests and jobs get to finish at shutdown"},
	{Name: "access-log", field: "AccessLog", Switch: true, Help: "Log every public request"},
}

// Settings lists every setting.
func Settings() []Setting { return slices.Clone(settings) }

// Variable returns the name of the setting's environment variable.
func (s Setting) Variable() string {
	return "WEIR_" + strings.ToUpper(strings.ReplaceAll(s.Name, "-", "_"))
}

func settingNamed(name string) (Setting, error) {
	var names []string
	for _, s := range settings {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Setting{}, fmt.Errorf("unknown setting %q; the settings are %s", name, strings.Join(names, ", "))
}

func (s Setting) value(c *Config) reflect.Value {
	return reflect.ValueOf(c).Elem().FieldByName(s.field)
}

// yamlNoise is what the YAML library says of positions and Go types, which mean nothing to the reader here.
var yamlNoise = regexp.MustCompile(`yaml: (unmarshal errors:\n\s*)?|line \d+: | in type \S+`)

func (s Setting) explain(err error) error {
	return fmt.Errorf("%s: %s", s.Name, yamlNoise.ReplaceAllString(err.Error(), ""))
}

// parse reads text, which is YAML unless the setting is a string.
func (s Setting) parse(text string) (reflect.Value, error) {
	value := reflect.New(s.value(&Config{}).Type()).Elem()
	if value.Kind() == reflect.String {
		value.SetString(text)
		return value, s.checkText(text)
	}
	if strings.TrimSpace(text) != "" {
		decoder := yaml.NewDecoder(strings.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(value.Addr().Interface()); err != nil {
			return value, s.explain(err)
		}
	}
	return value, nil
}

// Set gives the named setting from text. It then wins over its variable and weir.yaml
// even if it is false or empty.
func (c *Config) Set(name, text string) error {
	s, err := settingNamed(name)
	if err != nil {
		return err
	}
	value, err := s.parse(text)
	if err != nil {
		return err
	}
	s.value(c).SetZero()
	c.zeroed = withFlag(c.zeroed, name, false)
	c.take(s, value, text)
	c.given = withFlag(c.given, name, true)
	return nil
}

// take fills a setting in, unless an earlier source has. A number that is written as zero stays zero.
func (c *Config) take(s Setting, value reflect.Value, text string) {
	if c.zeroed[s.Name] {
		return
	}
	field := s.value(c)
	fillIn(field, value)
	if text = strings.TrimSpace(text); field.CanInt() && field.Int() == 0 && strings.Contains(text, "0") {
		c.zeroed = withFlag(c.zeroed, s.Name, true)
	}
}

// withFlag returns a new map, because copies of a Config share the old one.
func withFlag(flags map[string]bool, name string, value bool) map[string]bool {
	changed := map[string]bool{}
	maps.Copy(changed, flags)
	changed[name] = value
	return changed
}

func (c *Config) applyVariables() error {
	for _, s := range settings {
		text := os.Getenv(s.Variable())
		if text == "" || c.given[s.Name] {
			continue
		}
		value, err := s.parse(text)
		if err != nil {
			return fmt.Errorf("%s: %w", s.Variable(), err)
		}
		c.take(s, value, text)
		c.given = withFlag(c.given, s.Name, true)
	}
	return nil
}

func (c *Config) applyDefaults() {
	for _, s := range settings {
		value, _ := s.parse(s.Default) // a test parses every default
		c.take(s, value, "")
	}
	if c.PageCacheMB == 0 && !c.zeroed["page-cache-mb"] {
		c.PageCacheMB = int(metrics.MemoryBudget(128<<20, 8) >> 20)
	}
}

// fillIn sets what is zero in field from value, so that Go code and weir.yaml can each give part of a struct.
func fillIn(field, value reflect.Value) {
	if field.IsZero() {
		field.Set(value)
	} else if field.Kind() == reflect.Struct {
		for i := range field.NumField() {
			if field.Field(i).CanSet() {
				fillIn(field.Field(i), value.Field(i))
			}
		}
	}
}

func (c *Config) applyFile() error {
	info, err := fs.Stat(c.Files, settingsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil && info.Size() > maxSettingsSize {
		return fmt.Errorf("%s: larger than %d MiB", settingsFile, maxSettingsSize>>20)
	}
	text, err := fs.ReadFile(c.Files, settingsFile)
	if err != nil {
		return err
	}
	var keys map[string]yaml.Node
	if err := yaml.Unmarshal(text, &keys); err != nil {
		return fmt.Errorf("%s: %w", settingsFile, err)
	}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		node := keys[name]
		if err := c.applyKey(name, &node); err != nil {
			errs = append(errs, fmt.Errorf("%s:%d: %w", settingsFile, node.Line, err))
		}
	}
	return errors.Join(errs...)
}

func (c *Config) applyKey(name string, node *yaml.Node) error {
	s, err := settingNamed(name)
	if err != nil {
		return err
	}
	if node.Kind == yaml.MappingNode && (name == "redirects" || name == "slugs") {
		value, err := s.decodeLongMap(node)
		if err == nil && !c.given[name] {
			c.take(s, value, "")
		}
		return err
	}
	var text string
	if s.value(c).Kind() == reflect.String {
		if node.Decode(&text) != nil {
			return fmt.Errorf("%s: must be one value", name)
		}
	} else {
		// Only a Decoder refuses unknown fields, and it reads text.
		encoded, err := yaml.Marshal(node)
		if err != nil {
			return err
		}
		text = string(encoded)
	}
	value, err := s.parse(text)
	if err == nil && !c.given[name] {
		c.take(s, value, text)
	}
	return err
}

// decodeLongMap decodes one pair at a time. The YAML library compares each key of a mapping with every other,
// which for the thousands of addresses of a site that has moved takes seconds at each reload.
func (s Setting) decodeLongMap(node *yaml.Node) (reflect.Value, error) {
	value, seen := reflect.New(s.value(&Config{}).Type()), map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0]
		if first, twice := seen[key.Value]; twice {
			return value, fmt.Errorf("%s: %q is on lines %d and %d", s.Name, key.Value, first, key.Line)
		}
		seen[key.Value] = key.Line
		if err := (&yaml.Node{Kind: yaml.MappingNode, Content: pair}).Decode(value.Interface()); err != nil {
			return value, s.explain(err)
		}
	}
	return value.Elem(), nil
}
