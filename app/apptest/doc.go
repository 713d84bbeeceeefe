// Package apptest tests a site's pages and forms in process, with no port and no data folder.
//
//	func TestProduct(t *testing.T) {
//		site := apptest.Start(t, app.Config{Files: os.DirFS("site")}, declare)
//		site.Get("/de/produkte/7").Expect(200, "Wasserkocher")
//		site.Post("/de/kontakt", url.Values{"email": {""}}).Expect(422, "Bitte")
//	}
//
// Requests go through [app.Site.Handler], so they pass the site's middleware, limiter and caches.
package apptest
