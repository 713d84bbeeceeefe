// Package views holds the files that Weir embeds: the default error pages and
// the demo site. Each is laid out as a site folder.
//
// All translations here are model-written.
package views
