// Package scaffold writes a new site: the demo's folder or a blank one and, on request, a Go program that serves it.
package scaffold
