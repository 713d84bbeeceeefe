// Package scaffold writes a new site: the demo's folder and, on request, a Go program that serves it.
package scaffold
