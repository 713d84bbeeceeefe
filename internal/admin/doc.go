// Package admin serves a site's admin listener: the API, the metrics and the web interface.
// Package app sets it up; the API is described in docs/admin-api.md.
//
// # Security model
//
// Every request to the API names a token, in its Authorization header or through the cookie that
// signing in gives. The token's role decides which routes it may call. A browser's request from any
// other origin is refused, since a cookie does not tell the admin port from the public one.
//
// The interface's own files and the site's static files need no token. The interface builds no
// markup from strings, and its content security policy allows none. All that comes from the site,
// previews and static files alike, is served in a sandbox with an opaque origin.
package admin
