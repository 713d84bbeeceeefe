// Package dev serves a site while it is being written.
//
// A proxy holds the address, so that the browser gets an answer even when no site loads. It adds
// a script to each page, which reloads it after a save and shows errors over it. The site behind
// is the real one, on a loopback port of its own.
package dev
