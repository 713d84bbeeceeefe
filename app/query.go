package app

import (
	"maps"
	"net/url"
	"slices"
	"strings"
)

// queryReads notes which query parameters a loader has asked for.
type queryReads struct {
	all   bool
	names []string
}

// Query returns the first value of a query parameter. The page's canonical address then keeps that parameter.
func (r *Request) Query(name string) string {
	if r.query == "" {
		return ""
	}
	if !slices.Contains(r.read.names, name) {
		r.read.names = append(r.read.names, name)
	}
	values, _ := url.ParseQuery(r.query)
	return values.Get(name)
}

// Queries returns all query parameters. Malformed ones are left out. The page's canonical address
// then keeps them all, unless [CanonicalQuery] narrows them.
func (r *Request) Queries() url.Values {
	r.read.all = true
	values, _ := url.ParseQuery(r.query)
	return values
}

// maxLinkQuery bounds the query that a page repeats in its links, twice for each language.
const maxLinkQuery = 2048

// linkQueries returns the query of the page's canonical address, and that of its language switcher.
func (r *Request) linkQueries() (canonical, switcher string) {
	values, _ := url.ParseQuery(r.query)
	maps.DeleteFunc(values, func(name string, _ []string) bool { return isTracking(name) })
	switcher = values.Encode()
	for name, given := range values {
		read := r.read.all || slices.Contains(r.read.names, name)
		if !r.read.all {
			given = given[:1]
		}
		values[name] = slices.DeleteFunc(given, func(value string) bool { return value == "" })
		if !read || r.page.canonicalQuery != nil && !slices.Contains(r.page.canonicalQuery, name) {
			delete(values, name)
		}
	}
	if canonical = values.Encode(); len(canonical) > maxLinkQuery {
		return "", ""
	}
	if len(switcher) > maxLinkQuery {
		return canonical, canonical
	}
	return canonical, switcher
}

// trackingNames are the parameters that advertising, mail and social services add to a link.
var trackingNames = slices.Sorted(strings.FieldsSeq(`
	gclid gclsrc gbraid wbraid dclid srsltid gad_source gad_campaignid _ga _gl
	fbclid igshid igsh mibextid msclkid twclid ttclid li_fat_id epik rdt_cid sccid yclid ysclid _openstat
	mc_cid mc_eid _hsenc _hsmi __hstc __hssc __hsfp hsctatracking mkt_tok _kx ml_subscriber ml_subscriber_hash
	vero_id vero_conv oly_anon_id oly_enc_id ck_subscriber_id s_kwcid ef_id irclickid cjevent awc
	pk_campaign pk_kwd pk_source pk_medium pk_content pk_cid`))

// isTracking reports whether a query parameter tells where a visitor came from, and not what they ask for.
func isTracking(name string) bool {
	name = strings.ToLower(name)
	_, listed := slices.BinarySearch(trackingNames, name)
	return listed || strings.HasPrefix(name, "utm_") || strings.HasPrefix(name, "mtm_") || strings.HasPrefix(name, "hsa_")
}
