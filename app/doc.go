// Package app serves a translated site: a folder of views and catalogs, and pages with Go loaders.
//
// A request takes this path:
//
//	strip locale → rate limit → your middleware → page cache → page slot → loader → CPU gate → view → compress
//
// Everything before the page slot is cheap and bounded, and a warm page makes no Redis or SQL call.
// A loader gets a [Request] that owns its data, never Fiber's context, because the client is answered
// at the deadline whether or not the loader has returned.
package app
