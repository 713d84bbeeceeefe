// Package address knows every address of a site: what a request's host and path lead to, and how
// to link to a page in each language.
//
// An address is an [Origin] with its base path, a [Locale]'s prefix, and a [Page]'s path in that
// locale. A [Map] holds all three. It is built once for each release and never changes.
//
// [Map.Locate] goes from an address to a page. [Map.AppendURL] and [Map.Href] go the other way, and
// rebuild the address from the settings and the declared path, so that nothing a client sends can
// turn a link into another site's. A request's Host header only chooses among configured origins.
//
// An [Item] is a page with its parameters. It says in which locales the page exists and in which of
// them it is advertised. The canonical address, the alternates, the language switcher and the
// sitemap are all written from that one answer, so they cannot disagree.
package address
