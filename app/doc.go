// Package app serves a translated site: a folder of views and catalogs, and pages with Go loaders.
//
// [New] reads the folder. [Site.Page], [Site.Form] and [Site.Shared] declare what Go adds to it.
// [Site.Run] serves the result, or [Site.Start] and [Site.Handler] hand it to your own server.
//
// A request takes these steps, each named with the file that has it:
//
//	visit.go       takes the current release, once, and applies the rate limits
//	locate.go      finds the origin, the locale and the page or file
//	middleware.go  runs your middleware, which sees the declared path
//	dispatch.go    sends files, sitemaps and redirects
//	cached.go      answers from the page cache, or supplies the loader's data from it
//	serve.go       gets a slot of the limiter, or else the busy page
//	rendering.go   runs the loaders and the view, in that slot
//	sharing.go     decides whether a proxy may keep the response
//
// Everything before the slot is cheap and bounded, and a warm page makes no Redis or SQL call.
// A loader gets a [Request] that owns its data, never Fiber's context, because the client is answered
// at the deadline whether or not the loader has returned.
package app
