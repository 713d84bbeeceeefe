// Package sitemap writes, keeps and sends sitemaps.
//
// The text of a large site's sitemaps runs to a gigabyte. A [Builder] therefore compresses each
// file as it goes, and moves all but the first few megabytes to a temporary file. A [Cache] runs one
// build at a time, apart from the requests that wait for it, and serves the last result meanwhile.
package sitemap
