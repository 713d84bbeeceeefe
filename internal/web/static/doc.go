// Package static serves a site's static folder from an index made when the site loads.
//
// A request can only name an entry of the index, so no path leads out of the folder. Symbolic
// links and dotfiles, except .well-known, are left out of it.
package static
