// Package route matches request paths to declared ones, and spells them out again.
//
// Every path that leaves this package is rebuilt from a declared pattern and percent-encoded, so
// nothing that a client sends can turn it into another site's address.
package route
