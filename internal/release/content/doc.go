// Package content reads a site's Markdown pages.
//
// The file content/de/blog/hello.md is the German version of the page /blog/hello. [Load] reads every
// file and decodes its front matter, which is all that routes and lists need. A body is converted to
// HTML only when a view asks for it, so a site of many pages starts quickly, and the page cache
// rather than this package decides which bodies stay in memory.
//
// A [Set] knows pages by the paths that they are declared under. Their addresses depend on the site's
// locales, slugs and base path, and come from the [Site] that the set is bound to.
package content
