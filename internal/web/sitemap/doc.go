// Package sitemap writes sitemaps with language alternates, as sitemaps.org and Google describe them.
package sitemap
