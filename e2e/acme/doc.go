// Package acme tests that sites get their certificates from Pebble, Let's Encrypt's test authority, all on loopback.
package acme
