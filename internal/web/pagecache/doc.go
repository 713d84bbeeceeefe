// Package pagecache keeps rendered pages in a bounded amount of memory.
//
// Concurrent misses share one render. A page that has expired, or was rendered from an older
// catalog, stands in when a new one cannot be had; a purged page is never served again.
// The cache trusts its key: whoever renders must see nothing of the request that the key leaves out.
package pagecache
