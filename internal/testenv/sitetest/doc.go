// Package sitetest runs a site on loopback for a test, and asks it for pages.
package sitetest
