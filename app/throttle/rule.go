package throttle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/gofiber/fiber/v2"
)

// Rule is one rate limit: a token bucket for the site, or one for each client.
type Rule struct {
	// Name labels the rule in headers, stats and Redis. The default is made from Per.
	Name string `yaml:"name"`
	// Per says what has a bucket of its own: "site" (the default), "address" (IPv6 by /64), or
	// each value of "header:NAME", "cookie:NAME" or "local:NAME" (from c.Locals, where sign-in
	// middleware can leave a user or a role). A request without the value counts by its address.
	Per string `yaml:"per"`
	// Key replaces Per with a function.
	Key func(*fiber.Ctx) string `yaml:"-"`
	// Rate is how fast a bucket refills.
	Rate Rate `yaml:"rate"`
	// Burst is how many tokens a bucket holds. The default is the number in Rate.
	Burst int `yaml:"burst"`
	// Paths, if set, confines the rule to these paths and those below them.
	Paths []string `yaml:"paths"`
	// Shared keeps the buckets in Redis, for all servers together.
	Shared bool `yaml:"shared"`

	// Tiers are other allowances, by name. A request in no tier gets Rate and Burst.
	Tiers map[string]Tier `yaml:"tiers"`
	// TierBy says where a request's tier is named: "local:NAME", or "header:NAME" if a trusted
	// proxy sets that header.
	TierBy string `yaml:"tier-by"`
	// Tier replaces TierBy with a function.
	Tier func(*fiber.Ctx) string `yaml:"-"`
}

// Tier is the allowance of one group of clients.
type Tier struct {
	Rate      Rate `yaml:"rate"`
	Burst     int  `yaml:"burst"`
	Unlimited bool `yaml:"unlimited"`
	// Keys are the clients that are always in this tier: addresses or values, as Per says.
	Keys []string `yaml:"keys"`
}

type rule struct {
	name    string
	paths   []string
	key     source
	tier    source
	base    *quota
	tiers   map[string]*quota // nil for an unlimited tier
	members map[client]*quota
	shared  bool
	seed    maphash.Seed
	buckets *buckets

	allowed, limited atomic.Uint64
}

var plainName = regexp.MustCompile(`^[\w.:-]+$`)

func compileRules(cfg Config) ([]*rule, error) {
	var perClient, perSite []*rule
	names := make(map[string]bool)
	for i, spec := range cfg.RateLimits {
		if spec.Name == "" {
			spec.Name = spec.defaultName()
			if names[spec.Name] {
				spec.Name += fmt.Sprint("-", i+1)
			}
		}
		r, err := spec.compile(cfg)
		if err == nil && names[r.name] {
			err = fmt.Errorf("another rule has the Name %q", r.name)
		}
		if err != nil {
			return nil, fmt.Errorf("RateLimits[%d]: %w", i, err)
		}
		names[r.name] = true
		if r.key.kind == fromSite {
			perSite = append(perSite, r)
		} else {
			perClient = append(perClient, r)
		}
	}
	// A client over its own limit then never touches the site's bucket.
	return append(perClient, perSite...), nil
}

func (spec Rule) defaultName() string {
	if spec.Key != nil {
		return "key"
	}
	kind, _, _ := strings.Cut(cmp.Or(spec.Per, fromSite), ":")
	return kind
}

func (spec Rule) compile(cfg Config) (r *rule, err error) {
	r = &rule{name: spec.Name, shared: spec.Shared, seed: maphash.MakeSeed()}
	if r.key, err = parseSource("Per", spec.Per, spec.Key, fromSite, fromAddress, fromHeader, fromCookie, fromLocal); err != nil {
		return nil, err
	}
	if !plainName.MatchString(spec.Name) {
		return nil, fmt.Errorf("invalid Name %q: use letters, digits and . : - _", spec.Name)
	}
	if spec.Shared && cfg.Redis == nil {
		return nil, errors.New("a Shared rule needs Redis")
	}
	for _, path := range spec.Paths {
		if !strings.HasPrefix(path, "/") || strings.Contains(path, "*") {
			return nil, fmt.Errorf("invalid Paths entry %q: write a prefix such as /search", path)
		}
		r.paths = append(r.paths, strings.TrimRight(path, "/"))
	}
	if r.base, err = newQuota(spec.Name, spec.Rate, spec.Burst); err != nil {
		return nil, err
	}
	if err = r.compileTiers(spec, cfg); err != nil {
		return nil, err
	}
	if r.key.kind == fromSite {
		cfg.MaxKeys = 1 + ways*len(spec.Tiers)
	}
	r.buckets = newBuckets(cfg.MaxKeys)
	return r, nil
}

func (r *rule) compileTiers(spec Rule, cfg Config) (err error) {
	if r.tier, err = parseSource("TierBy", spec.TierBy, spec.Tier, fromHeader, fromLocal); err != nil {
		return err
	}
	if r.tier.kind == fromHeader && len(cfg.TrustedProxies) == 0 {
		return errors.New("a TierBy header needs TrustedProxies, or clients would pick their own tier")
	}
	r.tiers, r.members = make(map[string]*quota), make(map[client]*quota)
	for name, tier := range spec.Tiers {
		if err := r.addTier(name, tier); err != nil {
			return fmt.Errorf("in Tiers[%q]: %w", name, err)
		}
	}
	return nil
}

func (r *rule) addTier(name string, tier Tier) (err error) {
	if !plainName.MatchString(name) {
		return errors.New("use letters, digits and . : - _ in the name")
	}
	if r.tier.kind == fromSite && len(tier.Keys) == 0 {
		return errors.New("no request can be in it: set TierBy or Keys")
	}
	var q *quota
	if !tier.Unlimited {
		if q, err = newQuota(r.name+"/"+name, tier.Rate, tier.Burst); err != nil {
			return err
		}
	}
	r.tiers[name] = q
	for i, key := range tier.Keys {
		member, err := r.key.member(key)
		if _, twice := r.members[member]; twice {
			err = errors.New("it is listed twice")
		}
		if err != nil {
			return fmt.Errorf("in Keys[%d]: %w", i, err)
		}
		r.members[member] = q
	}
	return nil
}

func (r *rule) readsLocals() bool { return r.key.kind == fromLocal || r.tier.kind == fromLocal }

// charge finds the bucket that a request must pay from, if there is one.
func (r *rule) charge(c *fiber.Ctx, trusted proxies) (ch charge, applies bool) {
	path := c.Path()
	if r.paths != nil && !slices.ContainsFunc(r.paths, func(prefix string) bool { return isUnder(path, prefix) }) {
		return charge{}, false
	}
	who := r.key.client(c, trusted)
	q := r.quota(c, who, trusted)
	if q == nil {
		return charge{}, false
	}
	ch = charge{rule: r, quota: q, hash: maphash.Comparable(r.seed, who) ^ maphash.String(r.seed, q.name)}
	if r.shared {
		sum := sha256.Sum256(append(who.address[:], who.value...)) // an API key is a secret
		ch.sharedKey = "rate:" + q.name + ":" + hex.EncodeToString(sum[:16])
	}
	return ch, true
}

// isUnder ignores case, as Fiber's routes do.
func isUnder(path, prefix string) bool {
	n := len(prefix)
	return len(path) >= n && strings.EqualFold(path[:n], prefix) && (len(path) == n || path[n] == '/')
}

func (r *rule) quota(c *fiber.Ctx, who client, trusted proxies) *quota {
	if q, ok := r.members[who]; ok {
		return q
	}
	if r.tier.kind == fromHeader && !trusted.connected(c) {
		return r.base
	}
	if q, ok := r.tiers[r.tier.value(c)]; ok {
		return q
	}
	return r.base
}
