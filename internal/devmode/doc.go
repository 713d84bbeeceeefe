// Package devmode is the part of "weir dev" that runs in the process of the site.
//
// [Browsers] adds a script to each page. The script listens to a stream of [State]: it reloads the
// page when the site has changed, and shows problems over it. The script and the stream are answered
// in front of the site, so no middleware or limit of the site's can cut them off.
//
// For a folder, "weir dev" makes the site itself and calls [Browsers] and [Reload]. In a Go project
// the site is in the user's program, which "weir dev" builds and starts. It names a socket in the
// variable [SocketVariable]; package app connects to it, and [Follow] makes the same calls on command.
// Either way the browser talks to the site directly, and only "weir dev" watches files.
package devmode
