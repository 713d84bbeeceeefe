// Package certs supplies the certificates of the TLS listeners: from two PEM files, or from an ACME
// authority such as Let's Encrypt.
//
// With ACME, the account, the certificates and the answers to the authority's challenges are in the
// database. So any server can answer a challenge that another has asked for, and a certificate that one
// server has got serves them all. A lease in the same table lets one server at a time order a first certificate.
package certs

import (
	"context"
	"crypto/tls"
	"net/http"
)

// A Source keeps certificates current while it runs.
type Source interface {
	// Configure sets how config gets its certificates.
	Configure(config *tls.Config)
	// Wrap adds to the handler of port 80 what the source needs to answer there. Call it before Run.
	Wrap(http.Handler) http.Handler
	// Run returns when ctx ends.
	Run(ctx context.Context)
}
