package cache

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// errURL says nothing of the cause that a parser gave: that quotes parts of the URL, and in a
// malformed one any part may be the password.
var errURL = errors.New("cache: the Redis URL is not valid: check its scheme (redis, rediss, unix, redis+sentinel or " +
	"redis+cluster), database number and parameter names, and percent-encode the password")

// A target is a Redis URL taken apart.
type target struct {
	url       string // as go-redis reads it
	topology  string // "", "sentinel" or "cluster"
	namespace string
	tls       *tls.Config
	timeout   time.Duration
}

func parseTarget(config RedisConfig) (target, error) {
	u, err := url.Parse(config.URL)
	if err != nil || u.Opaque != "" || strings.Contains(config.URL, "#") {
		return target{}, errURL
	}
	query, err := url.ParseQuery(u.RawQuery)
	if err != nil {
		return target{}, errURL
	}
	t := target{namespace: query.Get("namespace"), tls: config.TLS, timeout: config.Timeout}
	u.Scheme, t.topology, _ = strings.Cut(u.Scheme, "+")
	if u.Scheme != "rediss" && query.Has("ca_file") {
		return t, errors.New("cache: ca_file in the Redis URL needs the scheme rediss")
	}
	if u.Scheme == "rediss" && t.tls == nil {
		if t.tls, err = trusting(query.Get("ca_file")); err != nil {
			return t, err
		}
	}
	query.Del("namespace")
	query.Del("ca_file")
	u.RawQuery = query.Encode()
	t.url = u.String()
	return t, nil
}

// trusting leaves ServerName empty, so that each node is verified under the name it was dialled by.
func trusting(caFile string) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if caFile == "" {
		return config, nil
	}
	pem, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("cache: ca_file: %w", err)
	}
	config.RootCAs = x509.NewCertPool()
	if !config.RootCAs.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("cache: ca_file: %s holds no PEM certificate", caFile)
	}
	return config, nil
}

// client turns retries off: with them a command can run twice, and one call can block for seconds.
func (t target) client() (redis.UniversalClient, error) {
	quiet := &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	switch t.topology {
	case "":
		if o, err := redis.ParseURL(t.url); err == nil {
			t.limit(&o.DialTimeout, &o.ReadTimeout, &o.WriteTimeout, &o.PoolTimeout)
			o.TLSConfig, o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = t.tls, true, -1, 1
			o.DisableIdentity, o.MaintNotificationsConfig = true, quiet
			return redis.NewClient(o), nil
		}
	case "sentinel":
		if o, err := redis.ParseFailoverURL(t.url); err == nil {
			if o.MasterName == "" || o.RouteByLatency || o.RouteRandomly || o.ReplicaOnly {
				return nil, errors.New("cache: a Sentinel URL needs master_name, and cannot route to replicas")
			}
			t.limit(&o.DialTimeout, &o.ReadTimeout, &o.WriteTimeout, &o.PoolTimeout)
			o.TLSConfig, o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = t.tls, true, -1, 1
			o.DisableIdentity = true
			return redis.NewFailoverClient(o), nil
		}
	case "cluster":
		if o, err := redis.ParseClusterURL(t.url); err == nil {
			t.limit(&o.DialTimeout, &o.ReadTimeout, &o.WriteTimeout, &o.PoolTimeout)
			o.TLSConfig, o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries = t.tls, true, -1, 1
			o.DisableIdentity, o.MaintNotificationsConfig = true, quiet
			return sendingOnce(redis.NewClusterClient(o)), nil
		}
	}
	return nil, errURL
}

// limit fills in the timeouts that the URL left unset.
func (t target) limit(dial *time.Duration, others ...*time.Duration) {
	*dial = cmp.Or(*dial, 3*t.timeout)
	for _, timeout := range others {
		*timeout = cmp.Or(*timeout, t.timeout)
	}
}
